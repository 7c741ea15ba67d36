// Changes to the game's objects. Each can be taken out again in any order, also when another client planted on top.
import { LAYER } from './builtins';
import type { Bag, Fn, Undo } from './engine';
import { lookUp } from './resolve';

interface Layer {
  removed: boolean;
  /** The own property that it replaced; undefined if there was none. */
  below(): PropertyDescriptor | undefined;
}

const carrierOf = (property?: PropertyDescriptor): unknown => property?.set ?? property?.value;

function layerOf(property?: PropertyDescriptor): Layer | undefined {
  const carrier = carrierOf(property);
  return typeof carrier === 'function' ? ((carrier as unknown as Bag)[LAYER] as Layer | undefined) : undefined;
}

export const isPlanted = (method: unknown): boolean => layerOf({ value: method }) !== undefined;

/** Whether a function of ours is still on a property, on top or under another. */
export function hasLayer(property: PropertyDescriptor | undefined, carrier: unknown): boolean {
  return (
    layerOf(property) !== undefined &&
    (carrierOf(property) === carrier || hasLayer(layerOf(property)?.below(), carrier))
  );
}

/** The game's own property under whatever was planted on it. */
export function unplanted(holder: object, key: PropertyKey): PropertyDescriptor | undefined {
  let property = Object.getOwnPropertyDescriptor(holder, key);
  for (let layer = layerOf(property); layer; layer = layerOf(property)) property = layer.below();
  return property;
}

/** A sealed object takes a new value, but no other change. */
const define = (holder: object, key: PropertyKey, property: PropertyDescriptor): boolean =>
  Reflect.defineProperty(holder, key, property) ||
  ('value' in property && Reflect.defineProperty(holder, key, { value: property.value }));

/** Defines a property whose value or setter is a function of ours, if the object allows it. */
export function plant(holder: object, key: PropertyKey, property: PropertyDescriptor, below: Layer['below']): Undo {
  const layer: Layer = { removed: false, below };
  Object.defineProperty(carrierOf(property), LAYER, { value: layer });
  define(holder, key, property);
  return () => {
    layer.removed = true;
    let top = Object.getOwnPropertyDescriptor(holder, key);
    if (!layerOf(top)?.removed) return;
    for (let gone = layerOf(top); gone?.removed; gone = layerOf(top)) top = gone.below();
    if (top) define(holder, key, top);
    else Reflect.deleteProperty(holder, key);
  };
}

/**
 * Replaces a method with make's function. `isLive` turns false at the undo, after which
 * the replacement must only pass calls on: the game may have kept a reference to it.
 */
export function replaceMethod(
  holder: object,
  key: PropertyKey,
  make: (original: Fn, isLive: () => boolean) => Fn,
): Undo {
  const own = Object.getOwnPropertyDescriptor(holder, key);
  const original = (holder as Bag)[key];
  if (typeof original !== 'function') return () => {};
  let live = true;
  const value = make(original as Fn, () => live);
  const undo = plant(
    holder,
    key,
    { value, writable: true, configurable: true, enumerable: own?.enumerable ?? false },
    () => own,
  );
  return () => {
    live = false;
    undo();
  };
}

export function wrap(
  holder: object,
  key: PropertyKey,
  around: (original: Fn, self: unknown, args: unknown[]) => unknown,
): Undo {
  return replaceMethod(
    holder,
    key,
    (original, isLive) =>
      function (this: unknown, ...args: unknown[]) {
        return isLive() ? around(original, this, args) : original.apply(this, args);
      },
  );
}

/** An accessor takes writes even on a frozen object. One that has only accessors may just be sealed. */
const seemsFrozen = (owner: object): boolean =>
  Object.isFrozen(owner) &&
  Object.keys(owner).some((key) => Object.getOwnPropertyDescriptor(owner, key)?.writable === false);

/** Calls back after each assignment to a field or accessor, which otherwise behaves as before. */
export function observe(owner: object, key: PropertyKey, assigned: (from: unknown, to: unknown) => void): Undo {
  const own = Object.getOwnPropertyDescriptor(owner, key);
  const found = lookUp(owner, key)?.property;
  const accessor = found && !('value' in found) ? found : undefined;
  let value = found?.value;
  let isOwn = own !== undefined;
  let live = true;
  const data = (held: unknown) => ({
    value: held,
    writable: true,
    configurable: true,
    enumerable: own?.enumerable ?? true,
  });
  function get(this: unknown) {
    return accessor ? accessor.get?.call(this) : value;
  }
  function set(this: object, next: unknown) {
    const from = get.call(this);
    if (accessor) accessor.set?.call(this, next);
    else if (this !== owner) Reflect.defineProperty(this, key, data(next));
    else if (!seemsFrozen(owner)) [value, isOwn] = [next, true];
    if (live && this === owner) assigned(from, get.call(this));
  }
  const property = { get, set, configurable: true, enumerable: own?.enumerable ?? false };
  const undo = plant(owner, key, property, () => (accessor || !isOwn ? own : data(value)));
  return () => {
    live = false;
    undo();
  };
}

/** Calls back after an assignment has given an heir of the prototype a field that it lacked. */
export function onNewField(prototype: object, key: string, added: (heir: object) => void): Undo {
  const below = Object.getOwnPropertyDescriptor(prototype, key);
  let live = true;
  function set(this: object, value: unknown) {
    if (below?.set) below.set.call(this, value);
    else Reflect.defineProperty(this, key, { value, writable: true, configurable: true, enumerable: true });
    if (live) added(this);
  }
  const undo = plant(prototype, key, { set, configurable: true }, () => below);
  return () => {
    live = false;
    undo();
  };
}

/** Calls back once a property holds an object, at the very assignment if it does not yet. */
export function whenSet(owner: object, key: string, then: (value: object) => Undo | undefined): Undo {
  let undoNext: Undo | undefined;
  const present = (owner as Bag)[key];
  if (present) return then(present) ?? (() => {});
  if (Object.getOwnPropertyDescriptor(owner, key)?.configurable === false) return () => {};
  const undo = observe(owner, key, (_, value) => {
    if (!value) return;
    undo();
    undoNext = then(value);
  });
  return () => {
    undo();
    undoNext?.();
  };
}

export const undoAll =
  (undos: Undo[]): Undo =>
  () => {
    for (const undo of undos.splice(0).reverse()) undo();
  };
