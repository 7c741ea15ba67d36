// A game finds a listener again by comparing functions. So when a patch replaces a method, every stored
// reference to it has to change too: else events go round the patch, and off() removes nothing.
import type { Bag, Fn, Undo } from './engine';
import { undoAll, wrap } from './plant';
import { isObject } from './resolve';

interface Listener {
  listener: Fn;
  useCapture: boolean;
  passive: boolean;
  once: boolean;
}

/** The console's getEventListeners. */
export type ListListeners = (target: object) => Record<string, Listener[]>;

/** Every object of the document, which only the protocol can list. */
export interface Heap {
  objects: object[];
  listListeners: ListListeners;
}

/** An object with one of these methods is an emitter. */
const REMOVERS = ['off', 'removeListener', 'removeEventListener', 'unschedule'];
const TAKE_CALLBACKS = [
  ...REMOVERS,
  ...['on', 'once', 'addListener', 'addEventListener', 'hasEventListener', 'schedule', 'isScheduled'],
];

const domEvents = EventTarget.prototype;

const ownValue = (holder: object, key: PropertyKey): unknown => Object.getOwnPropertyDescriptor(holder, key)?.value;

const isContainer = (value: object) =>
  Array.isArray(value) || value instanceof Map || value instanceof Set || value instanceof EventTarget;

export class References {
  /** Where to search from when the client is gone, and with it the list of all objects. */
  private roots: WeakRef<object>[] = [];
  private readonly usedEmitters = new WeakSet<object>();
  private emitterTypes: WeakRef<object>[] = [];
  private listListeners: ListListeners | undefined;

  /** `ours` are the debugger's records, which must go on naming the game's own functions. */
  constructor(private readonly ours: () => object[]) {}

  survey({ objects, listListeners }: Heap): void {
    const types = new Set<object>([domEvents]);
    const roots: object[] = [];
    for (const object of objects) {
      try {
        const remover = REMOVERS.find((key) => key in object);
        if (remover && typeof ownValue(object, remover) === 'function') types.add(object);
        if (remover || isContainer(object)) roots.push(object);
      } catch {
        // It inherits from a revoked proxy.
      }
    }
    this.roots = roots.map((root) => new WeakRef(root));
    this.emitterTypes = [...types].map((type) => new WeakRef(type));
    this.listListeners = listListeners;
  }

  forget(): void {
    [this.roots, this.emitterTypes] = [[], []];
  }

  /** A closure's variable cannot be changed, so an emitter that is given the old function gets the new one. */
  redirect(replacementOf: (callback: unknown) => unknown): Undo {
    const around = (original: Fn, emitter: unknown, args: unknown[]) => {
      for (let i = 0; i < args.length; i++) {
        const replacement = typeof args[i] === 'function' && replacementOf(args[i]);
        if (!replacement) continue;
        args[i] = replacement;
        if (!isObject(emitter) || this.usedEmitters.has(emitter)) continue;
        this.usedEmitters.add(emitter);
        this.roots.push(new WeakRef(emitter));
      }
      return original.apply(emitter, args);
    };
    const types = this.emitterTypes.flatMap((type) => type.deref() ?? []);
    return undoAll(
      types.flatMap((type) =>
        TAKE_CALLBACKS.filter((key) => typeof ownValue(type, key) === 'function').map((key) => wrap(type, key, around)),
      ),
    );
  }

  /** Replaces the functions that are keys of `swaps` in fields, arrays, maps, sets and DOM listeners. */
  swap(swaps: Map<unknown, unknown>, near: object[], heap?: Heap): void {
    if (swaps.size === 0) return;
    const seen = new Set<unknown>([swaps, ...this.ours()]);
    const queue = heap ? [window, ...heap.objects] : [window, ...near, ...this.roots.map((root) => root.deref())];
    // The heap's list lacks only the objects that have no prototype.
    const follow = (value: unknown) => {
      if (isObject(value) && (heap ? Object.getPrototypeOf(value) === null : !seen.has(value))) queue.push(value);
    };
    for (let object = queue.pop(); object || queue.length > 0; object = queue.pop()) {
      if (!object || seen.has(object)) continue;
      try {
        if (!heap || Object.getPrototypeOf(object) === null) seen.add(object);
        swapFields(object, swaps, follow);
        if (object instanceof Map || object instanceof Set) swapEntries(object, swaps, follow);
        else if (object instanceof WeakMap) copyEntries(object, swaps);
        else if (object instanceof EventTarget) this.swapListeners(object, swaps);
      } catch {
        // A revoked proxy, a window of another origin, or the prototype of a built-in type.
      }
    }
  }

  private swapListeners(target: EventTarget, swaps: Map<unknown, unknown>): void {
    for (const [type, listeners] of Object.entries(this.listListeners?.(target) ?? {})) {
      const first = listeners.findIndex(({ listener }) => swaps.has(listener));
      // The later ones are added again too, to keep their order.
      for (const { listener, useCapture: capture, passive, once } of first < 0 ? [] : listeners.slice(first)) {
        const replacement = (swaps.get(listener) ?? listener) as Fn;
        if ((target as unknown as Bag)[`on${type}`] === listener) {
          (target as unknown as Bag)[`on${type}`] = replacement;
        } else {
          domEvents.removeEventListener.call(target, type, listener, capture);
          domEvents.addEventListener.call(target, type, replacement, { capture, passive, once });
        }
      }
    }
  }
}

function swapFields(object: object, swaps: Map<unknown, unknown>, follow: (value: unknown) => void): void {
  if (ArrayBuffer.isView(object) || object instanceof String) return;
  const visit = (key: PropertyKey, value: unknown) => {
    // A class's methods are no callbacks, and a method's own place is its patch's to change.
    if (typeof value === 'function' && swaps.has(value) && !Object.hasOwn(object, 'constructor'))
      Reflect.defineProperty(object, key, { value: swaps.get(value) });
    else follow(value);
  };
  if (Array.isArray(object) && object.length < 1e7) for (let i = 0; i < object.length; i++) visit(i, object[i]);
  else for (const key of Object.keys(object)) visit(key, ownValue(object, key));
}

function swapEntries(
  collection: Map<unknown, unknown> | Set<unknown>,
  swaps: Map<unknown, unknown>,
  follow: (value: unknown) => void,
): void {
  let holdsOne = false;
  collection.forEach((value: unknown, key: unknown) => {
    holdsOne ||= swaps.has(value) || swaps.has(key);
    follow(key);
    follow(value);
  });
  if (!holdsOne) return;
  const entries = [...collection.entries()];
  const swapped = (item: unknown) => swaps.get(item) ?? item;
  collection.clear();
  for (const [key, value] of entries) {
    if (collection instanceof Map) collection.set(swapped(key), swapped(value));
    else collection.add(swapped(key));
  }
}

/** Such a map may be a cache of bound copies, by which the game finds the one to remove. */
function copyEntries(map: WeakMap<object, unknown>, swaps: Map<unknown, unknown>): void {
  for (const [from, to] of swaps as Map<object, object>) if (map.has(from)) map.set(to, map.get(from));
}
