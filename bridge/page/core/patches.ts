import { unscheduled } from './builtins';
import type { Bag, Engine, Fn, Undo } from './engine';
import { Failure } from './failure';
import { refuseCopy } from './names';
import { isPlanted, replaceMethod, unplanted } from './plant';
import { closuresIn, closuresOf, References } from './references';
import { findMember, functionAt, isObject, lookUp, type Selector } from './resolve';
import { inNewTask } from './time';

/** Makes a hook, whose loops call `tick`. */
type HookMaker = (tick: () => void) => Fn;

interface Patch {
  ref: string;
  owner: object;
  /** Where the wrapper is: on the class, if the owner has the method from there, so that one function stands for it. */
  holder: object;
  key: string;
  /** Unset for the browser's own functions, whose references are left alone. */
  stored: boolean;
  makers: (HookMaker | undefined)[];
  planted?: { original: Fn; wrapper: Fn; undo: Undo };
}

const LOOP_LIMIT_MS = 2000;
const TICKS_PER_CHECK = 64;
/** A longer time between two checks is taken for a pause in a debugger. */
const LONGEST_GAP_MS = 250;

/** Makes a function for loops to call, which throws `error` once they have run too long in one task. */
function loopLimit(error: unknown): () => void {
  let [ticks, spent, last] = [0, 0, 0];
  return () => {
    if (spent > LOOP_LIMIT_MS) throw error;
    if (++ticks % TICKS_PER_CHECK !== 0) return;
    const now = Date.now();
    if (last > 0) spent += Math.min(now - last, LONGEST_GAP_MS);
    else
      inNewTask(() => {
        [spent, last] = [0, 0];
      });
    last = now;
  };
}

function wrapperFor({ ref, owner, holder, makers }: Patch, original: Fn, isLive: () => boolean): Fn {
  const endless = new Error(`copse-debug: a loop in the patch of ${ref} did not end, so the patch is switched off`);
  const tick = loopLimit(endless);
  let [before, after, replace] = makers.map((make) => make?.(tick));
  const isAnothers = (self: unknown) =>
    holder !== owner && self !== owner && isObject(self) && Object.prototype.isPrototypeOf.call(holder, self);
  function wrapper(this: unknown, ...args: unknown[]) {
    if (!isLive() || isAnothers(this)) return original.apply(this, args);
    let [result, hasRun]: [unknown, boolean] = [undefined, false];
    try {
      before?.call(this, args, this);
      result = replace ? replace.call(this, args, this) : original.apply(this, args);
      hasRun = true;
      const changed = after?.call(this, result, args, this);
      return changed === undefined ? result : changed;
    } catch (error) {
      if (error !== endless) throw error;
      [before, after, replace] = [undefined, undefined, undefined];
      reportError(error);
      return hasRun ? result : original.apply(this, args);
    }
  }
  return Object.defineProperties(wrapper, { name: { value: original.name }, length: { value: original.length } });
}

function isBrowsers(method: Fn): boolean {
  return (
    !method.name.startsWith('bound ') &&
    Function.prototype.toString.call(unscheduled(method)).endsWith('{ [native code] }')
  );
}

/** Code of the user's that runs around or in place of a method. */
export class Patches {
  private readonly patches = new Map<string, Patch>();
  private readonly references: References;
  private stopRedirecting: Undo = () => {};

  constructor(debuggerRecords: () => object[]) {
    this.references = new References(debuggerRecords);
  }

  get refs(): string[] {
    return [...this.patches.keys()];
  }

  /** Refuses what cannot be patched. */
  private plan(engine: Engine, { sel }: { sel: Selector }): Patch {
    const place = findMember(engine, sel, { strict: true });
    const [{ owner, key }, ref, method] = [place, place.ref(), functionAt(place)];
    refuseCopy(place);
    const found = lookUp(owner, key);
    const stored = !isBrowsers((found && unplanted(found.holder, key)?.value) ?? method);
    const holder = stored && found?.property.value === method && found.property.configurable ? found.holder : owner;
    const own = Object.getOwnPropertyDescriptor(holder, key);
    if ((holder as Bag)[key] !== method || (own ? !own.configurable && !own.writable : !Object.isExtensible(holder)))
      throw new Failure('unsupported', `${ref} cannot be patched: JavaScript allows no change to it`);
    return { ref, owner, holder, key, stored, makers: [] };
  }

  /** The functions whose scopes may hold references to a method, given the scopes that are known so far. */
  closures(engine: Engine, args: { sel: Selector; patched?: boolean }, scopeLists: unknown[]): Fn[] | undefined {
    const patches = (args.patched ? this.select(engine, args) : [this.plan(engine, args)]).filter(
      ({ stored }) => stored,
    );
    if (patches.length === 0) return undefined;
    if (scopeLists.length > 0) return closuresIn(scopeLists);
    return patches.flatMap(({ owner, holder, key }) => [unplanted(holder, key)?.value, ...closuresOf(owner)]);
  }

  /** The objects are the makers of the three hooks, and then what References.learn takes. */
  apply(engine: Engine, args: { sel: Selector }, objects: unknown[]) {
    const patch = { ...this.plan(engine, args), makers: objects.slice(0, 3) as Patch['makers'] };
    const earlier = this.patches.get(patch.ref);
    this.patches.set(patch.ref, patch);
    this.references.learn(objects.slice(3));
    this.change(earlier ? [earlier] : [], [patch]);
    return { ref: patch.ref };
  }

  /** The patch on a method or, without a selector, all of them, the latest first. */
  select(engine: Engine | null, { sel }: { sel?: Selector }): Patch[] {
    const refs = sel && engine ? [findMember(engine, sel).ref()] : this.refs.reverse();
    return refs.flatMap((ref) => this.patches.get(ref) ?? []);
  }

  clear(patches: Patch[], objects: unknown[] = []) {
    for (const { ref } of patches) this.patches.delete(ref);
    this.references.learn(objects);
    this.change(patches, []);
    if (this.patches.size === 0) this.references.forget();
    return { items: patches.map(({ ref }) => ref) };
  }

  /** Takes all out, in a way that `resume` reverses. */
  suspend(): void {
    this.change(this.select(null, {}), []);
  }

  resume(): void {
    this.change([], [...this.patches.values()]);
  }

  /** Changes the methods, and then all references to them in one search. */
  private change(outgoing: Patch[], incoming: Patch[]): void {
    this.stopRedirecting();
    const swaps = new Map<unknown, unknown>();
    const note = ({ stored }: Patch, from: unknown, to: unknown) => {
      if (!stored) return;
      for (const [first, last] of swaps) if (last === from) swaps.set(first, to);
      swaps.set(from, to);
    };
    for (const patch of outgoing) {
      const { holder, key, planted } = patch;
      const was = (holder as Bag)[key];
      planted?.undo();
      patch.planted = undefined;
      const now = (holder as Bag)[key];
      // A wrapper stays, and only passes calls on, if another lies on top of it or its object has been frozen.
      if (now !== was) note(patch, was, now);
      else if (planted && !isPlanted(now)) note(patch, planted.wrapper, planted.original);
    }
    for (const patch of incoming) {
      const { holder, key } = patch;
      const original = (holder as Bag)[key] as Fn;
      const undo = replaceMethod(holder, key, (_, isLive) => wrapperFor(patch, original, isLive));
      patch.planted = { original, wrapper: (holder as Bag)[key] as Fn, undo };
      note(patch, original, patch.planted.wrapper);
    }
    for (const [from, to] of swaps) if (from === to) swaps.delete(from);
    const near = [...outgoing, ...incoming].map(({ owner }) => owner);
    this.references.swap(swaps, near);
    this.redirect();
  }

  private redirect(): void {
    const current = new Map<unknown, unknown>();
    for (const { holder, key, stored, planted } of this.patches.values()) {
      if (stored && planted && isPlanted((holder as Bag)[key]))
        for (const method of [planted.original, planted.wrapper]) current.set(method, (holder as Bag)[key]);
    }
    if (current.size > 0) this.stopRedirecting = this.references.redirect((callback) => current.get(callback));
  }
}
