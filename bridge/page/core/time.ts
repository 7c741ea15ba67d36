import type { Clock } from '../../../internal/clock/page/api';
import { clock, unscheduled } from './builtins';
import type { Engine } from './engine';

export { clock };

export const realNow: () => number = unscheduled(performance.now).bind(performance);

/** The milliseconds that the game has had. */
export const gameNow = clock?.now ?? realNow;

export const frames = {
  areHeld: false,
  /** Rises to end the waits that are under way. */
  epoch: 0,
};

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

/** Runs in a task of its own, and never between the turns of a seeded game's frame. */
export const betweenFrames = (run: () => void): void =>
  clock ? void clock.run({ frames: 0 }).then(run) : inNewTask(run);

/** Taken before any wrapper of ours, which would follow our own frames. */
const requestFrame = unscheduled(requestAnimationFrame).bind(window);

const PAUSED_ENGINE_MS = 100;
const STALLED_PAGE_MS = 500;

async function runFrame(engine: Engine, clock: Clock): Promise<void> {
  const [frame, start] = [engine.frameCount(), clock.now()];
  while (!frames.areHeld && engine.frameCount() === frame && clock.now() - start < PAUSED_ENGINE_MS)
    await clock.run({ frames: 1 });
}

/** Waits until the game has run a frame, or until it is clear that it will not. */
export function nextFrame(engine: Engine, throughHold = false): Promise<void> {
  if (clock) return runFrame(engine, clock);
  if (document.hidden) return new Promise((resolve) => inNewTask(resolve));
  const [frame, start] = [engine.frameCount(), realNow()];
  return new Promise((resolve) => {
    const stalled = later(resolve, STALLED_PAGE_MS);
    const check = () => {
      const mayCome = (throughHold || !frames.areHeld) && realNow() - start < PAUSED_ENGINE_MS;
      if (engine.frameCount() === frame && mayCome) {
        requestFrame(check);
        return;
      }
      clearTimeout(stalled);
      resolve();
    };
    requestFrame(check);
  });
}

/** Awaits a value of the game's. A seeded game is given the frames that it takes. */
export async function settled<T>(value: T, isAbandoned = () => false): Promise<Awaited<T>> {
  if (!clock) return await value;
  let isOver = false;
  const result = (async () => {
    try {
      return await value;
    } finally {
      isOver = true;
    }
  })();
  const { epoch } = frames;
  inNewTask(async () => {
    while (!isOver && epoch === frames.epoch && !isAbandoned()) await clock?.run({ frames: 1 });
  });
  return await result;
}
