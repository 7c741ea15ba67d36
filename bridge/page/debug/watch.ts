// The value at the end of a path of members, and the hooks that see it change.
import type { Bag, Engine } from '../core/engine';
import { quietly } from '../core/quiet';
import { isObject, read } from '../core/resolve';
import { Values } from '../core/values';
import { copyOf, holdsSame, isCollection } from './contents';
import { CONTENTS, type Hooks, propertyOf, type Slot } from './hooks';

export interface Change {
  owner: object;
  from: unknown;
  to: unknown;
  /** The write went round the hooks, and was only seen afterwards. */
  late: boolean;
}

interface Reading {
  /** The last object that the path reaches. */
  owner: object;
  value: unknown;
  /** For a value that is changed in place, a copy; else the value. */
  snapshot: unknown;
  /** A vector's parts, by which it is compared. */
  text?: string;
  /** Whether every member on the path is there. */
  isComplete: boolean;
  slots: Slot[];
}

const isEntry = (owner: object, key: string): boolean =>
  Array.isArray(owner) ? key === 'length' || /^\d+$/.test(key) : isCollection(owner) && !Object.hasOwn(owner, key);

export class Watch {
  private last: Reading;
  hasBeenComplete = false;

  constructor(
    private readonly engine: Engine,
    private readonly hooks: Hooks<Watch>,
    readonly start: object,
    private readonly keys: string[],
  ) {
    this.last = this.read();
    this.moveHooks([]);
  }

  private read(): Reading {
    const reading: Reading = { owner: this.start, value: undefined, snapshot: undefined, isComplete: false, slots: [] };
    try {
      quietly(() => this.readInto(reading));
    } catch {
      // A getter on the way throws, so there is no value.
    }
    return reading;
  }

  private readInto(reading: Reading): void {
    const { engine } = this;
    let value: unknown = this.start;
    for (const key of this.keys) {
      if (value === null || value === undefined) return;
      const holder = ownerOf(value, key);
      if (isObject(value)) {
        reading.owner = holder;
        reading.slots.push([holder, isEntry(holder, key) ? CONTENTS : key]);
      }
      const isThere = propertyOf(holder, key) !== undefined || (holder instanceof Map && holder.has(key));
      value = read({ owner: holder, key });
      if (!isThere && value === undefined) return;
    }
    Object.assign(reading, { value, snapshot: value, isComplete: true });
    if (isCollection(value)) {
      reading.snapshot = copyOf(value);
      reading.slots.push([value, CONTENTS]);
    } else if (isObject(value) && engine.valueParts(value)) {
      reading.snapshot = new Values(engine).encode(value);
      reading.text = JSON.stringify(reading.snapshot);
      for (const key of Object.keys(value))
        if (typeof (value as Bag)[key] === 'number') reading.slots.push([value, key]);
    }
  }

  private moveHooks(previous: Slot[]): void {
    const { slots, isComplete } = this.last;
    this.hasBeenComplete ||= isComplete;
    for (const slot of previous) {
      if (!slots.some(([owner, key]) => owner === slot[0] && key === slot[1])) this.hooks.remove(slot, this);
    }
    for (const slot of slots) this.hooks.add(slot, this);
  }

  private differs(was: Reading, now: Reading): boolean {
    if (was.text !== undefined || now.text !== undefined) return was.text !== now.text;
    if (isCollection(was.snapshot) && isCollection(now.snapshot) && !holdsSame(was.snapshot, now.snapshot)) return true;
    // A getter that makes a new object each time has not changed by that.
    return !Object.is(was.value, now.value) && !(isObject(was.value) && this.read().value !== now.value);
  }

  /** Reads the path again. Its links may have been replaced even if the value is the same. */
  check(late: boolean): Change | undefined {
    const [was, now] = [this.last, this.read()];
    this.last = now;
    this.moveHooks(was.slots);
    return this.differs(was, now) ? { owner: now.owner, from: was.snapshot, to: now.snapshot, late } : undefined;
  }

  stop(): void {
    for (const slot of this.last.slots) this.hooks.remove(slot, this);
  }
}

/** As in a selector, a static member is reached through an instance too. */
function ownerOf(value: unknown, key: string): object {
  const owner: object = Object(value);
  const type = owner.constructor;
  return !(key in owner) && type !== Object && Object.hasOwn(type ?? {}, key) ? type : owner;
}
