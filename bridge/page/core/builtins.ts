// The standard globals as the browser made them. A page may have its own Map, Node or Array.from, so tools/generate
// binds each global that a bundle names to one of these. This file itself can name none but window and document.
import { CLOCK_NAME, type Clock } from '../../../internal/clock/page/api';
import type { Bag, Fn } from './engine';

const globals = window as unknown as Bag;
const { defineProperty, getOwnPropertyNames, getOwnPropertySymbols, getPrototypeOf, setPrototypeOf } = {}
  .constructor as ObjectConstructor;
const { isArray } = [].constructor as ArrayConstructor;
const sampleSymbol = getOwnPropertySymbols(getPrototypeOf([]))[0] as symbol;
const symbols = sampleSymbol.constructor as SymbolConstructor;
const sourceOf = (() => {}).toString;
const tagOf = {}.toString;

/** Marks a function that one of the product's clients has planted. */
export const LAYER = symbols.for('copse-debug.layer');

/** The scheduler, if the game is seeded. */
export const clock = globals[symbols.for(CLOCK_NAME)] as Clock | undefined;

/** The browser's own version of what the scheduler has replaced. */
export const unscheduled = <T>(value: T): T => (clock ? clock.original(value) : value);

function isNative(value: unknown, name: string): boolean {
  if (typeof value === 'function') return sourceOf.call(value) === `function ${name}() { [native code] }`;
  return tagOf.call(value) === `[object ${name}]`;
}

function nativeTypeOf(sample: unknown, name: string): unknown {
  for (let at = getPrototypeOf(sample); at; at = getPrototypeOf(at))
    if (isNative(at.constructor, name)) return at.constructor;
  return undefined;
}

/** Finds a type through an instance that can be made without naming it. */
function recovered(name: string): unknown {
  const samples = [
    () => [],
    () => '',
    () => 0,
    () => true,
    () => /./,
    () => isNative,
    () => sampleSymbol,
    async () => {},
    () => (null as unknown as Bag).error,
    () => document.createTextNode(''),
    () => document.createElement(/^HTML(\w+)Element$/.exec(name)?.[1] ?? 'p'),
    () => document.createEvent(name),
  ];
  for (const make of samples) {
    let sample: unknown;
    try {
      sample = make();
    } catch (error) {
      sample = error;
    }
    const type = nativeTypeOf(sample, name);
    if (type) return type;
  }
  return undefined;
}

let spareWindow: Bag | undefined;

/** A global of an empty frame, which is made only if the page has overwritten what cannot be had otherwise. */
function borrowed(name: string): unknown {
  if (!spareWindow) {
    const [host, frame] = [document.createElement('div'), document.createElement('iframe')];
    host.attachShadow({ mode: 'closed' }).appendChild(frame);
    document.documentElement?.appendChild(host);
    spareWindow = (frame.contentWindow ?? window) as unknown as Bag;
    host.remove();
  }
  try {
    return spareWindow[name] ?? globals[name];
  } catch {
    return globals[name]; // a sandboxed page cannot reach into its frames
  }
}

/** These go on working once their frame is gone. A page's own version of any other is a wrapper, as zone.js makes. */
const BORROWABLE = /^((Weak)?(Map|Set|Ref)|JSON|Math|Reflect|Date|ArrayBuffer|\w*Error)$/;

export function builtin(name: string): unknown {
  const present = unscheduled(globals[name]);
  if (isNative(present, name)) return present;
  const found = recovered(name);
  if (found || !BORROWABLE.test(name)) return found ?? present;
  const spare = borrowed(name);
  if (typeof spare === 'function' && spare !== present) {
    const value = (instance: unknown) => tagOf.call(instance) === `[object ${name}]`;
    defineProperty(spare, symbols.hasInstance, { value, configurable: true });
  }
  return spare;
}

export function staticMethod(owner: string, name: string): unknown {
  let method = (builtin(owner) as Bag)[name] as Bag | undefined;
  while (method?.[LAYER]) method = (method[LAYER] as { below(): PropertyDescriptor | undefined }).below()?.value;
  method = unscheduled(method);
  return isNative(method, name) ? method : (borrowed(owner) as Bag)[name];
}

const nativeStringify = /* @__PURE__ */ staticMethod('JSON', 'stringify') as (value: unknown) => string;

/** A copy that inherits no toJSON. One that a class of ours has is applied. */
function withoutPrototypes(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const { toJSON } = value as Bag;
  if (!isArray(value) && typeof toJSON === 'function' && toJSON !== ({} as Bag).toJSON)
    return withoutPrototypes(toJSON.call(value));
  const copy = setPrototypeOf(isArray(value) ? [] : {}, null);
  for (const key of getOwnPropertyNames(value)) copy[key] = withoutPrototypes((value as Bag)[key]);
  return copy;
}

export const stringify = (value: unknown): string => nativeStringify('toJSON' in [] ? withoutPrototypes(value) : value);

const signals = /* @__PURE__ */ builtin('AbortSignal') as typeof AbortSignal;
const signalAfter = /* @__PURE__ */ unscheduled(signals.timeout);
const timers: Record<number, AbortSignal> = {};
let lastTimer = 0;

/** setTimeout, without an id that a game which clears all timers could hit. */
export function startTimer(run: Fn, ms = 0): number {
  const [id, signal] = [++lastTimer, signalAfter.call(signals, ms)];
  timers[id] = signal;
  signal.onabort = () => {
    stopTimer(id);
    run();
  };
  return id;
}

export function stopTimer(id = 0): void {
  const signal = timers[id];
  if (signal) signal.onabort = null;
  delete timers[id];
}
