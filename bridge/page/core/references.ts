// A game finds a listener again by comparing functions. So when a patch replaces a method, every stored
// reference to it has to change too: else events go round the patch, and off() removes nothing.
import type { Bag, Fn, Undo } from './engine';
import { isPlanted, undoAll, wrap } from './plant';
import { isObject, ownNames, prototypesOf } from './resolve';
import { closureVariables } from './scopes';

interface Listener {
  listener: Fn;
  useCapture: boolean;
  passive: boolean;
  once: boolean;
}

/** The console's getEventListeners. */
export type ListListeners = (target: object) => Record<string, Listener[]>;

/** An object with one of these methods is an emitter. */
const REMOVERS = ['off', 'removeListener', 'removeEventListener', 'unschedule'];
const TAKE_CALLBACKS = [
  ...REMOVERS,
  ...['on', 'once', 'addListener', 'addEventListener', 'hasEventListener', 'schedule', 'isScheduled'],
];

const domEvents = EventTarget.prototype;

const ownValue = (holder: object, key: PropertyKey): unknown => Object.getOwnPropertyDescriptor(holder, key)?.value;

const MAX_SEARCHED = 2_000_000;
const MAX_CLOSURES = 100;

/** Functions that share the scopes of an object's code: a method of each of its classes, and one of its own. */
export function closuresOf(object: object): Fn[] {
  const holders = [...prototypesOf(object), ...(typeof object === 'function' ? [object.prototype ?? {}] : [])];
  const isMethod = (value: unknown): value is Fn => typeof value === 'function' && !isPlanted(value);
  return holders.flatMap((holder) => {
    const keys = ownNames(holder).slice(0, 200);
    return keys.flatMap((key) => [ownValue(holder, key)].filter(isMethod)).slice(0, 1);
  });
}

const valuesIn = (scopeLists: unknown[]): object[] =>
  [...new Set(scopeLists.flatMap(closureVariables).map(([, value]) => value))].filter(isObject);

/** Functions that lead to the scopes of what these scopes import, the innermost first. */
export function closuresIn(scopeLists: unknown[]): Fn[] {
  const found = new Set<Fn>();
  for (const value of valuesIn(scopeLists)) {
    try {
      // A module's exports, or a table of services, has them one level down.
      const parts = typeof value === 'function' ? [] : ownNames(value).slice(0, 20);
      for (const each of [value, ...parts.map((key) => ownValue(value, key)).filter(isObject)])
        for (const closure of typeof each === 'function' ? [each as Fn] : closuresOf(each)) found.add(closure);
    } catch {
      // A revoked proxy.
    }
  }
  return [...found].slice(0, MAX_CLOSURES);
}

export class References {
  /** What no global leads to. It is kept for when the client, which alone can read scopes, is gone. */
  private roots: WeakRef<object>[] = [];
  private rooted = new WeakSet<object>();
  private emitterTypes = new Set<object>();
  private listListeners: ListListeners | undefined;

  /** `ours` are the debugger's records, which must go on naming the game's own functions. */
  constructor(private readonly ours: () => object[]) {}

  /** Takes the console's getEventListeners, and then lists of scopes. */
  learn([listListeners, ...scopeLists]: unknown[]): void {
    this.listListeners = (listListeners as ListListeners | undefined) ?? this.listListeners;
    for (const value of valuesIn(scopeLists)) this.addRoot(value);
  }

  private addRoot(root: object): void {
    if (!this.rooted.has(root)) this.roots.push(new WeakRef(root));
    this.rooted.add(root);
  }

  forget(): void {
    [this.roots, this.rooted, this.emitterTypes] = [[], new WeakSet(), new Set()];
  }

  /** A closure's variable cannot be changed, so an emitter that is given the old function gets the new one. */
  redirect(replacementOf: (callback: unknown) => unknown): Undo {
    const around = (original: Fn, emitter: unknown, args: unknown[]) => {
      for (let i = 0; i < args.length; i++) {
        const replacement = typeof args[i] === 'function' && replacementOf(args[i]);
        if (!replacement) continue;
        args[i] = replacement;
        if (isObject(emitter)) this.addRoot(emitter);
      }
      return original.apply(emitter, args);
    };
    const types = [...this.emitterTypes];
    return undoAll(
      types.flatMap((type) =>
        TAKE_CALLBACKS.filter((key) => typeof ownValue(type, key) === 'function').map((key) => wrap(type, key, around)),
      ),
    );
  }

  /** Replaces the functions that are keys of `swaps` in fields, arrays, maps, sets and DOM listeners. */
  swap(swaps: Map<unknown, unknown>, near: object[]): void {
    if (swaps.size === 0) return;
    const seen = new Set<unknown>([swaps, ...this.ours()]);
    const queue: object[] = [];
    const follow = (value: unknown) => {
      if (!isObject(value) || seen.has(value) || seen.size > MAX_SEARCHED) return;
      seen.add(value);
      queue.push(value);
    };
    const roots = this.roots.map((root) => root.deref());
    for (const root of [...near, ...roots, window, document, ...document.querySelectorAll('*')]) follow(root);
    const types = new Set<unknown>();
    for (const object of queue) {
      try {
        const type = Object.getPrototypeOf(object);
        if (!types.has(type) || Object.hasOwn(object, 'off')) this.noteEmitterTypes(object);
        types.add(type);
        swapFields(object, swaps, follow);
        if (object instanceof Map || object instanceof Set) swapEntries(object, swaps, follow);
        else if (object instanceof WeakMap) copyEntries(object, swaps);
        else if (object instanceof EventTarget) this.swapListeners(object, swaps);
      } catch {
        // A revoked proxy, a window of another origin, or the prototype of a built-in type.
      }
    }
  }

  private noteEmitterTypes(object: object): void {
    for (const type of prototypesOf(object))
      if (REMOVERS.some((key) => typeof ownValue(type, key) === 'function')) this.emitterTypes.add(type);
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
