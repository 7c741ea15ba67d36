// Replaces parts of the browser's API. In this bundle a global's name still means the browser's own (tools/generate).

// biome-ignore lint/suspicious/noExplicitAny: it stands for any function of the browser's
export type Fn<This = any> = (this: This, ...args: any[]) => any;
export type Bag = Record<PropertyKey, unknown>;

export const globals = globalThis as unknown as Bag;

const originals = new WeakMap<object, unknown>();

export const original = <T>(value: T): T => (originals.get(value as object) as T | undefined) ?? value;

function replacePart(holder: object | undefined, key: string, part: 'value' | 'get' | 'set', make: (was: Fn) => Fn) {
  let owner = holder;
  while (owner && !Object.hasOwn(owner, key)) owner = Object.getPrototypeOf(owner);
  const property = owner && Object.getOwnPropertyDescriptor(owner, key);
  if (!owner || typeof property?.[part] !== 'function') return;
  const replacement = make(property[part]);
  Object.defineProperty(replacement, 'name', { value: property[part].name });
  originals.set(replacement, property[part]);
  Object.defineProperty(owner, key, { ...property, [part]: replacement });
}

/** Like the two below, it does nothing where the browser lacks the holder or the member. */
export const replaceMethod = <T extends object>(holder: T | undefined, key: string, make: (was: Fn) => Fn<T>): void =>
  replacePart(holder, key, 'value', make);

export const replaceGetter = <T extends object>(holder: T | undefined, key: string, make: (was: Fn) => Fn<T>): void =>
  replacePart(holder, key, 'get', make);

export const replaceSetter = <T extends object>(holder: T | undefined, key: string, make: (was: Fn) => Fn<T>): void =>
  replacePart(holder, key, 'set', make);

export function replaceClass(name: string, handler: ProxyHandler<Fn>): void {
  replacePart(globalThis, name, 'value', (type) => {
    type.prototype.constructor = new Proxy(type, handler);
    return type.prototype.constructor;
  });
}

/** Sees each new instance before the game does, and so can be the first to listen to it. */
export function onConstruct<T>(name: string, adopt: (instance: T, args: unknown[]) => void): void {
  replaceClass(name, {
    construct(type, args, newTarget) {
      const instance = Reflect.construct(type, args, newTarget);
      adopt(instance, args);
      return instance;
    },
  });
}

const { addEventListener, dispatchEvent } = EventTarget.prototype;

export const listen = (target: EventTarget, types: string[], listener: (event: Event) => void): void => {
  for (const type of types) addEventListener.call(target, type, listener, true);
};

export const fire = (target: EventTarget, event: Event): void => void dispatchEvent.call(target, event);

/** Keeps the browser's events from the game, if `wants` them. `take` gets each with the turn that delivers it. */
export function withhold(
  target: EventTarget,
  types: string[],
  take: (deliver: () => void, event: Event) => void,
  wants: (event: Event) => boolean = () => true,
): void {
  listen(target, types, (event) => {
    if (!event.isTrusted || !wants(event)) return;
    event.stopImmediatePropagation();
    // The same event would stay stopped.
    const copy = Reflect.construct(event.constructor, [event.type, event]);
    take(() => fire(target, copy), event);
  });
}
