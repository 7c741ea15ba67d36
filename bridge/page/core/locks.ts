// An accessor of ours could never be taken off an object that the game has frozen or sealed, so it leaves just before.
import type { Undo } from './engine';
import { observe, undoAll, wrap } from './plant';

const observed = new Map<unknown, Map<Undo, PropertyKey>>();
let stopListening: Undo | undefined;

function listen(): Undo {
  const before = (holder: object, name: string, isOfOneKey: boolean) =>
    wrap(holder, name, (original, self, args) => {
      for (const [undo, key] of observed.get(args[0]) ?? []) if (!isOfOneKey || key === args[1]) undo();
      return original.apply(self, args);
    });
  return undoAll([
    before(Object, 'freeze', false),
    before(Object, 'seal', false),
    before(Object, 'defineProperties', false),
    before(Object, 'defineProperty', true),
    before(Reflect, 'defineProperty', true),
  ]);
}

/** Like `observe`, until the game locks the object or redefines the property. */
export function observeUntilLocked(owner: object, key: PropertyKey, assigned: () => void): Undo {
  const stop = observe(owner, key, assigned);
  const undos = observed.get(owner) ?? new Map<Undo, PropertyKey>();
  const undo = () => {
    if (!undos.delete(undo)) return;
    stop();
    if (undos.size === 0) observed.delete(owner);
    if (observed.size > 0) return;
    stopListening?.();
    stopListening = undefined;
  };
  observed.set(owner, undos.set(undo, key));
  stopListening ??= listen();
  return undo;
}
