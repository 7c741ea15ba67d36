import type { Engine } from './engine';

/** A timer that is never mistaken for the game's, and that the game cannot clear (builtins.ts). clearTimeout ends it. */
export const later = (run: () => void, ms: number): number => setTimeout(run, ms);

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => later(resolve, ms));

/** Runs in a task of its own. Unlike a timer, it is not slowed in a hidden tab. */
export function inNewTask(run: () => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    run();
  };
  port2.postMessage(null);
}

/** Taken before any wrapper of ours, which would follow our own frames. */
const requestFrame = requestAnimationFrame.bind(window);

const PAUSED_ENGINE_MS = 100;
const STALLED_PAGE_MS = 500;

/** Waits until the game has run a frame, or until it is clear that it will not. */
export function nextFrame(engine: Engine): Promise<void> {
  if (document.hidden) return new Promise((resolve) => inNewTask(resolve));
  const [frame, start] = [engine.frameCount(), performance.now()];
  return new Promise((resolve) => {
    const stalled = later(resolve, STALLED_PAGE_MS);
    const check = () => {
      if (engine.frameCount() === frame && performance.now() - start < PAUSED_ENGINE_MS) {
        requestFrame(check);
        return;
      }
      clearTimeout(stalled);
      resolve();
    };
    requestFrame(check);
  });
}
