// Values of the game as JSON and as one-line previews.
import type { Bag, Engine } from './engine';
import { unplanted } from './plant';
import { Refs, shortClassName } from './refs';
import { isObject } from './resolve';

const MAX_DEPTH = 12;
const MAX_ENTRIES = 20_000;
const MAX_STRING = 1_000_000;
/** For all the strings of one result together. */
const MAX_TEXT = 4 * MAX_STRING;
const MAX_MESSAGE = 10_000;
/** The digits of a larger one take too long to work out. */
const MAX_BIGINT = /* @__PURE__ */ (() => 1n << 32_768n)();
const PREVIEW_STRING = 100;
const PREVIEW_ENTRIES = 5;

export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);

/** A native promise, or one of the library that the page has put in its place. */
export function isPromise(value: unknown): value is Promise<unknown> {
  const type = window.Promise as unknown;
  return value instanceof Promise || (typeof type === 'function' && value instanceof type && 'then' in value);
}

export const clip = (text: string, limit = MAX_MESSAGE): string =>
  text.length > limit ? `${text.slice(0, limit)}…` : text;

export function errorText(error: unknown): string {
  if (error instanceof Error) return `${error.name}: ${clip(String(error.message))}`;
  return typeof error === 'string' ? clip(error) : new Values(null).preview(error);
}

/** Describes values. It caches refs, so it serves one state of the scene only. */
export class Values {
  private readonly refs: Refs | undefined;
  private entries = 0;
  private textLeft = MAX_TEXT;
  private readonly keys = new Map<object, string[]>();
  truncated = false;

  constructor(readonly engine: Engine | null) {
    this.refs = engine ? new Refs(engine) : undefined;
  }

  selectorOf(value: unknown): string | undefined {
    return isObject(value) ? this.refs?.select(value) : undefined;
  }

  className(value: object): string {
    const registered = this.engine && shortClassName(this.engine, value);
    const maker = Object.getPrototypeOf(value)?.constructor;
    return registered || (typeof maker === 'function' && maker.name) || 'Object';
  }

  typeOf(value: unknown): string {
    if (value === null) return 'null';
    if (typeof value !== 'object') return typeof value;
    const node = this.engine?.nodeOf(value);
    if (node) return node === value ? 'node' : 'component';
    return isList(value) ? 'array' : 'object';
  }

  /** Listing the keys of a large object is slow, so it is done once. */
  keysOf(value: object): string[] {
    const keys = this.keys.get(value) ?? Object.keys(value);
    if (keys.length > MAX_ENTRIES) this.keys.set(value, keys);
    return keys;
  }

  /** The game's own fields of an object, in order. */
  gameKeys(value: object): string[] {
    return this.keysOf(value).filter((key) => !this.engine?.isEngineField(value, key));
  }

  /** JSON in which what JSON cannot hold has a $type. At the top, a node or component shows its fields as well. */
  encode(value: unknown, parents: object[] = []): unknown {
    if (typeof value === 'string') return this.text(value);
    if (typeof value === 'boolean' || value === null || Number.isFinite(value)) return value;
    if (value === undefined) return { $type: 'undefined' };
    if (typeof value !== 'object') return { $type: typeof value, text: this.text(this.preview(value)) };
    if (parents.includes(value)) return { $type: 'cycle' };
    try {
      return this.encodeObject(value, parents);
    } catch (error) {
      return { $type: 'unreadable', text: this.text(errorText(error)) }; // a revoked proxy, or a window of another origin
    }
  }

  private text(text: string): string {
    // Once the budget is spent, short strings still come whole.
    const limit = Math.min(MAX_STRING, Math.max(this.textLeft, PREVIEW_STRING));
    this.textLeft -= Math.min(text.length, limit);
    return text.length > limit ? this.cut(clip(text, limit)) : text;
  }

  private encodeObject(value: object, parents: object[]): unknown {
    const ref = this.selectorOf(value);
    if (ref !== undefined && parents.length > 0) return { $type: this.typeOf(value), ref };
    if (parents.length >= MAX_DEPTH) return this.cut({ $type: 'truncated' });

    const inner = [...parents, value];
    const fields = (keys: readonly string[]) => {
      const taken = this.take(
        keys,
        keys.length,
        (key) => [this.text(key), this.encode(readSafely(value, key), inner)] as const,
      );
      return Object.fromEntries(taken.map((entry) => (Array.isArray(entry) ? entry : ['$truncated', entry])));
    };
    const items = (list: Iterable<unknown>, size: number) => this.take(list, size, (item) => this.encode(item, inner));
    if (ref !== undefined) return { $type: this.typeOf(value), ref, ...fields(this.gameKeys(value)) };
    if (isList(value)) return items(value as unknown[], value.length);
    if (value instanceof Map) return { $type: 'Map', size: value.size, entries: items(value, value.size) };
    if (value instanceof Set) return { $type: 'Set', size: value.size, values: items(value, value.size) };
    const text = builtInText(value);
    if (text !== undefined) return { $type: this.className(value), text: this.text(text) };
    return fields(this.engine?.valueParts(value) ?? this.keysOf(value));
  }

  private cut<T>(value: T): T {
    this.truncated = true;
    return value;
  }

  private take<T, R>(
    list: Iterable<T>,
    size: number,
    convert: (item: T) => R,
  ): (R | { $type: string; more: number })[] {
    const out: R[] = [];
    for (const item of list) {
      if (this.entries++ >= MAX_ENTRIES) return [...out, this.cut({ $type: 'truncated', more: size - out.length })];
      out.push(convert(item));
    }
    return out;
  }

  /** One line, for which none of the game's getters run. */
  preview(value: unknown, nested = false): string {
    if (typeof value === 'string') {
      const limit = nested ? PREVIEW_STRING / 4 : PREVIEW_STRING;
      return value.length > limit
        ? `${JSON.stringify(value.slice(0, limit).replace(/[\ud800-\udbff]$/, ''))}…`
        : JSON.stringify(value);
    }
    if (typeof value === 'bigint') return value > MAX_BIGINT || -value > MAX_BIGINT ? '(a huge BigInt)' : `${value}n`;
    if (typeof value === 'function')
      return `ƒ ${this.engine?.className(value) || clip(String(value.name), PREVIEW_STRING)}()`;
    if (!isObject(value)) return Object.is(value, -0) ? '-0' : clip(String(value));
    try {
      return this.selectorOf(value) ?? builtInText(value) ?? this.previewObject(value, nested);
    } catch {
      return '{…}'; // a revoked proxy, or a window of another origin
    }
  }

  private previewObject(value: object, nested: boolean): string {
    const name = this.className(value);
    const parts = this.engine?.valueParts(value);
    if (parts) return `${name}(${parts.map((part) => Number(Number((value as Bag)[part]).toFixed(3))).join(', ')})`;
    const some = <T>(list: Iterable<T>, size: number, show: (item: T) => string) => {
      const shown: string[] = [];
      for (const item of list) if (shown.push(show(item)) === PREVIEW_ENTRIES) break;
      return shown.join(', ') + (size > shown.length ? ', …' : '');
    };
    const brief = (item: unknown) => this.preview(item, true);
    if (isList(value)) {
      const head = `${name}(${value.length})`;
      return nested
        ? head
        : `${name === 'Array' && value.length <= PREVIEW_ENTRIES ? '' : `${head} `}[${some(value as unknown[], value.length, brief)}]`;
    }
    if (value instanceof Map || value instanceof Set) {
      const show = ([key, item]: [unknown, unknown]) => (value instanceof Map ? `${brief(key)} => ` : '') + brief(item);
      return `${name}(${value.size})${nested ? '' : ` {${some(value.entries(), value.size, show)}}`}`;
    }
    const prefix = name === 'Object' ? '' : `${name} `;
    if (nested) return `${prefix}{…}`;
    const keys = this.keysOf(value);
    const field = (key: string) => {
      const property = unplanted(value, key);
      return `${clip(key, PREVIEW_STRING)}: ${property && 'value' in property ? brief(property.value) : '(…)'}`;
    };
    return `${prefix}{${some(keys, keys.length, field)}}`;
  }
}

function builtInText(value: object): string | undefined {
  if (value instanceof Error) return errorText(value);
  if (value instanceof Date) return value.toJSON() ?? 'Invalid Date';
  if (value instanceof RegExp || value instanceof String) return clip(String(value));
  if (isPromise(value)) return 'Promise';
  if (value instanceof Element) return `<${value.localName}${value.id ? `#${value.id}` : ''}>`;
  return value === window ? 'Window' : undefined;
}

export function readSafely(owner: object, key: PropertyKey): unknown {
  try {
    return (owner as Bag)[key];
  } catch (error) {
    return error;
  }
}

/** The value fields of a result. */
export function valueResult(engine: Engine | null, value: unknown): { value: unknown; truncated?: true } {
  const values = new Values(engine);
  return { value: values.encode(value), truncated: values.truncated || undefined };
}
