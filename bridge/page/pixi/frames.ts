// Holding a PixiJS game's frames, and drawing one again.
import type { Fn, Undo } from '../core/engine';
import { undoAll, wrap } from '../core/plant';
import { type Host, stageOf } from './hosts';
import { eachShown } from './movement';

/** The ticker cannot be reached from the renderer, so every animation frame waits. */
export function holdFrames(mayRun: () => boolean): Undo {
  /** The browser's present id for each that the game knows. */
  const waiting = new Map<unknown, unknown>();
  let isHeld = true;
  return undoAll([
    wrap(window, 'requestAnimationFrame', (request, _, [callback]) => {
      const attempt = (time: number) => {
        if (isHeld && !mayRun()) return void waiting.set(id, request.call(window, attempt));
        waiting.delete(id);
        (callback as Fn)(time);
      };
      const id = request.call(window, attempt);
      return id;
    }),
    wrap(window, 'cancelAnimationFrame', (cancel, _, [id]) => cancel.call(window, waiting.get(id) ?? id)),
    () => {
      isHeld = false;
    },
  ]);
}

export function redraw(host: Host): void {
  const stage = stageOf(host);
  if (!stage) return;
  host.renderer.render(stage);
  // That has counted as a tick, and a node that was moving must not seem to have rested for one.
  eachShown([stage], (node) => {
    if (node.updateTick >= 0 && node.updateTick < (stage.renderGroup?.updateTick ?? 0) - 1) node.updateTick++;
  });
}
