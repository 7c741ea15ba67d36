// One hook on each property or collection, however many of a breakpoint's paths run through it.
import type { Undo } from '../core/engine';
import { observe, undoAll, unplanted, wrap } from '../core/plant';
import { prototypesOf } from '../core/resolve';
import { type Collection, ContentsObserver } from './contents';

/** Stands for a collection's contents, in the place of a key. */
export const CONTENTS = Symbol();

export type Slot = readonly [owner: object, key: string | typeof CONTENTS];

interface Hook<T> {
  users: Set<T>;
  contents?: ContentsObserver;
  /** Unset while the hook is off the object. */
  undo?: Undo;
}

/** Those of every breakpoint. An object that is collected takes its own along. */
const hooksOn = new WeakMap<object, Map<Hook<unknown>, Slot[1]>>();

function takeOff(hook: Hook<unknown>): void {
  const { undo } = hook;
  hook.undo = hook.contents = undefined;
  undo?.();
}

/** A hook could never be taken off an object that the game has frozen or sealed, so it leaves just before. */
export function guardAgainstLocks(): Undo {
  const before = (holder: object, name: string, concerns: (hooked: Slot[1], key: unknown) => boolean) =>
    wrap(holder, name, (original, self, args) => {
      for (const [hook, key] of hooksOn.get(args[0] as object) ?? []) if (concerns(key, args[1])) takeOff(hook);
      return original.apply(self, args);
    });
  const isContents = (hooked: Slot[1]) => hooked === CONTENTS;
  const isSame = (hooked: Slot[1], key: unknown) => hooked === key || (isContents(hooked) && /^\d+$/.test(String(key)));
  return undoAll([
    ...['freeze', 'seal', 'defineProperties'].map((name) => before(Object, name, () => true)),
    ...[Object, Reflect].flatMap((holder) => [
      before(holder, 'defineProperty', isSame),
      before(holder, 'preventExtensions', isContents),
    ]),
  ]);
}

export class Hooks<T> {
  private readonly own = new WeakSet<Hook<unknown>>();

  /** `written` gets the users of the slot that was written. */
  constructor(private readonly written: (users: T[]) => void) {}

  private find([owner, key]: Slot): Hook<T> | undefined {
    for (const [hook, hooked] of hooksOn.get(owner) ?? [])
      if (hooked === key && this.own.has(hook)) return hook as Hook<T>;
    return undefined;
  }

  /** It also puts back a hook that has had to leave, if the object allows. */
  add(slot: Slot, user: T): void {
    const [owner, key] = slot;
    const hook = this.find(slot) ?? { users: new Set<T>() };
    hook.users.add(user);
    if (!this.own.has(hook)) hooksOn.set(owner, (hooksOn.get(owner) ?? new Map()).set(hook, key));
    this.own.add(hook);
    if (hook.undo) {
      hook.contents?.observeElements();
      return;
    }
    const written = () => this.written([...hook.users]);
    if (key !== CONTENTS) {
      if (canObserve(owner, key)) hook.undo = observe(owner, key, written);
    } else if (Object.isExtensible(owner)) {
      const contents = new ContentsObserver(owner as Collection, written);
      [hook.contents, hook.undo] = [contents, () => contents.stop()];
    }
  }

  remove(slot: Slot, user: T): void {
    const hook = this.find(slot);
    hook?.users.delete(user);
    if (hook?.users.size !== 0) return;
    takeOff(hook);
    hooksOn.get(slot[0])?.delete(hook);
  }
}

/** The game's own property behind a key, wherever on the prototype chain it is. */
export function propertyOf(owner: object, key: string): PropertyDescriptor | undefined {
  for (const holder of prototypesOf(owner)) {
    const property = unplanted(holder, key);
    if (property) return property;
  }
  return undefined;
}

export function canObserve(owner: object, key: string): boolean {
  const property = propertyOf(owner, key);
  const isOpen = Object.getOwnPropertyDescriptor(owner, key)?.configurable ?? Object.isExtensible(owner);
  return isOpen && Boolean(property?.set ?? property?.writable);
}
