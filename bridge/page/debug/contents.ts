// Sees writes to what an array, Map or Set holds. The game keeps its own object, so a Proxy in its place is no option.
import { LAYER } from '../core/builtins';
import type { Bag, Fn, Undo } from '../core/engine';
import { hasLayer, observe, undoAll, wrap } from '../core/plant';

export type Collection = unknown[] | Map<unknown, unknown> | Set<unknown>;

const ARRAY_METHODS = ['push', 'pop', 'shift', 'unshift', 'splice', 'sort', 'reverse', 'fill', 'copyWithin'];
const KEYED_METHODS = ['set', 'add', 'delete', 'clear', 'getOrInsert', 'getOrInsertComputed'];
/** Each element takes an accessor. Writes to those past this are seen late. */
const MAX_OBSERVED_ELEMENTS = 10_000;

export const isCollection = (value: unknown): value is Collection =>
  Array.isArray(value) || value instanceof Map || value instanceof Set;

export function copyOf(collection: Collection): Collection {
  if (Array.isArray(collection)) return Array.from(collection);
  return collection instanceof Map ? new Map(collection) : new Set(collection);
}

function itemsOf(collection: Collection): unknown[] {
  if (Array.isArray(collection)) return collection;
  return collection instanceof Map ? [...collection.keys(), ...collection.values()] : [...collection];
}

export function holdsSame(a: Collection, b: Collection): boolean {
  const [ours, theirs] = [itemsOf(a), itemsOf(b)];
  if (ours.length !== theirs.length) return false;
  for (let i = 0; i < ours.length; i++) if (!Object.is(ours[i], theirs[i])) return false;
  return true;
}

const isRemoved = (prototype: object): boolean =>
  Object.hasOwn(prototype, LAYER) && (prototype as Record<symbol, Bag>)[LAYER]?.removed === true;

/** Puts an empty prototype under an array, which hears of each element that an assignment adds. */
function interpose(array: unknown[], added: () => void): [prototype: object, undo: Undo] {
  const layer = { removed: false };
  const prototype: object = Object.create(Object.getPrototypeOf(array), { [LAYER]: { value: layer } });
  const set = (target: object, key: string | symbol, value: unknown, receiver: unknown) => {
    const isDone = Reflect.set(target, key, value, receiver);
    if (!layer.removed && typeof key === 'string' && /^\d+$/.test(key)) added();
    return isDone;
  };
  Reflect.setPrototypeOf(array, new Proxy(prototype, { set }));
  const undo = () => {
    layer.removed = true;
    let top = Object.getPrototypeOf(array);
    while (top && isRemoved(top)) top = Object.getPrototypeOf(top);
    Reflect.setPrototypeOf(array, top);
  };
  return [prototype, undo];
}

/** Calls back once after each write: a method that moves many elements is one. */
export class ContentsObserver {
  private depth = 0;
  private readonly undos: Undo[] = [];
  /** By index: our setter, by which a deleted element is told, and its undo. */
  private readonly elements: ([setter: unknown, undo: Undo] | undefined)[] = [];

  constructor(
    private readonly collection: Collection,
    private readonly written: () => void,
  ) {
    const isArray = Array.isArray(collection);
    const [holder, undo] = isArray ? interpose(collection, this.afterWrite) : [collection, () => {}];
    const methods = (isArray ? ARRAY_METHODS : KEYED_METHODS).map((key) => wrap(holder, key, this.asOneWrite));
    this.undos.push(undo, ...methods);
    this.observeElements();
  }

  private readonly afterWrite = (): void => {
    if (this.depth === 0) this.written();
  };

  private readonly asOneWrite = (original: Fn, self: unknown, args: unknown[]): unknown => {
    this.depth++;
    try {
      return original.apply(self, args);
    } finally {
      this.depth--;
      this.afterWrite();
    }
  };

  /** Covers the elements that have been added since the last time. */
  observeElements(): void {
    const { collection: array, elements } = this;
    if (!Array.isArray(array)) return;
    elements.length = Math.min(array.length, MAX_OBSERVED_ELEMENTS);
    for (let i = 0; i < elements.length; i++) {
      const property = Object.getOwnPropertyDescriptor(array, i);
      if (!property) elements[i] = undefined;
      else if (!elements[i] || !hasLayer(property, elements[i]?.[0])) {
        const undo = observe(array, i, this.afterWrite);
        elements[i] = [Object.getOwnPropertyDescriptor(array, i)?.set, undo];
      }
    }
  }

  stop(): void {
    for (const element of this.elements.splice(0)) element?.[1]();
    undoAll(this.undos)();
  }
}
