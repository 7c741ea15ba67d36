// The values of a pause. They are held here, so that a whole frame is described in one round trip.
import type { Bag, Engine } from '../core/engine';
import { Failure, GameError } from '../core/failure';
import { membersOf } from '../core/members';
import { unplanted } from '../core/plant';
import { isObject, ownNames } from '../core/resolve';
import { UNAVAILABLE, variablesOf } from '../core/scopes';
import { clip, isList, readSafely, Values } from '../core/values';

export interface Variable {
  name: string;
  type: string;
  value?: unknown;
  preview: string;
  /** Set for what can be expanded. */
  handle?: string;
}

/** A getter, which runs only when its handle is inspected. */
class Deferred {
  constructor(readonly run: () => unknown) {}
}

/** Variables that are gathered only when their handle is inspected. */
class Group {
  constructor(readonly entries: () => [string, unknown][]) {}
}

const LONG_STRING = 100;
/** An object with more keys is shown as a plain table. */
const MANY_KEYS = 5000;
const HUGE_STRING = 1_000_000;

export class Inspector {
  private prefix = '';
  private held: unknown[] = [];

  constructor(private readonly detect: () => Engine | null) {}

  /** Handles of another pause go stale. */
  begin(prefix: string): Values {
    if (prefix !== this.prefix) [this.prefix, this.held] = [prefix, []];
    return new Values(this.detect());
  }

  variable(values: Values, name: string, value: unknown): Variable {
    const hold = () => this.prefix + (this.held.push(value) - 1);
    if (value instanceof Deferred) return { name, type: 'getter', preview: '(…)', handle: hold() };
    if (value instanceof Group) return { name, type: 'group', preview: '', handle: hold() };
    const [type, preview] = [attemptType(values, value), values.preview(value)];
    if (isObject(value) || (typeof value === 'string' && value.length > LONG_STRING))
      return { name, type, preview, handle: hold() };
    const isJSON = value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
    return { name, type, value: isJSON ? value : undefined, preview };
  }

  /** The objects are the `this` of each frame, then one frame's scopes, then that frame's `this`. */
  frames({ prefix, selves }: { prefix: string; selves: number }, objects: unknown[]) {
    const values = this.begin(prefix);
    const describeSelf = (self: unknown) => {
      if (!isObject(self) || self === window) return {};
      const isClass = typeof self === 'function';
      const named = values.engine?.className(self) ? values.className(self) : undefined;
      return {
        node: values.selectorOf(values.engine?.nodeOf(self)),
        class: isClass ? values.engine?.className(self) : named,
      };
    };
    const self = objects.at(-1);
    return {
      selves: objects.slice(0, selves).map(describeSelf),
      self: self === undefined || self === window ? undefined : this.variable(values, 'this', self),
      scopes: objects
        .slice(selves, -1)
        .map((scope) =>
          variablesOf(scope as object).map(([name, value]) =>
            value === UNAVAILABLE
              ? { name, type: 'unavailable', preview: '<not set yet>' }
              : this.variable(values, name, value),
          ),
        ),
    };
  }

  /** Describes one value, such as the outcome of an expression, which comes in a box (frames/values.go). */
  value({ prefix }: { prefix: string }, [given]: unknown[]) {
    const value = unboxed(given);
    const values = this.begin(prefix);
    return {
      ...this.variable(values, '', value),
      value: values.encode(value),
      truncated: values.truncated || undefined,
    };
  }

  /** The object of a handle, unless it is too large for V8 to send all of its properties. */
  listable(args: { prefix: string; index: number }): object | undefined {
    const value = this.object(args);
    if (!isObject(value)) return undefined;
    const isHuge = (part: unknown) => {
      const text = part instanceof Error ? part.message : part instanceof String ? part.valueOf() : part;
      return typeof text === 'string' && text.length > HUGE_STRING;
    };
    try {
      if (isList(value) || isHuge(value)) return undefined;
      const keys = ownNames(value);
      const isLarge =
        keys.length > MANY_KEYS || keys.some((key) => isHuge(key) || isHuge(unplanted(value, key)?.value));
      return isLarge ? undefined : value;
    } catch {
      return value; // a revoked proxy, of which only V8 can tell
    }
  }

  private object({ prefix, index }: { prefix: string; index: number }): unknown {
    if (prefix !== this.prefix || !(index in this.held))
      throw new Failure('stale', 'that handle is not of this pause; run locals for fresh ones');
    const held = this.held[index];
    if (held instanceof Deferred)
      this.held[index] = readSafely(
        {
          get value() {
            return held.run();
          },
        },
        'value',
      );
    return this.held[index];
  }

  /** One page of what a handle holds. `hidden` are the private and internal properties that only V8 can read. */
  inspect(
    args: { prefix: string; index: number; offset: number; limit: number; hidden: string[] },
    hiddenValues: unknown[],
  ) {
    const value = this.object(args);
    const values = this.begin(args.prefix);
    const { offset, limit } = args;
    let total: number;
    let page: [string, unknown][];
    if (isList(value)) {
      total = value.length;
      page = Array.from({ length: Math.max(0, Math.min(limit, total - offset)) }, (_, i) => [
        String(offset + i),
        value[offset + i],
      ]);
    } else if (value instanceof Map || value instanceof Set) {
      total = value.size;
      page = [];
      let position = 0;
      for (const [key, item] of value.entries()) {
        if (position >= offset + limit) break;
        if (position++ >= offset) page.push([value instanceof Map ? values.preview(key) : String(position - 1), item]);
      }
    } else if (isObject(value) && !(value instanceof String) && values.keysOf(value).length > MANY_KEYS) {
      const keys = values.keysOf(value);
      total = keys.length;
      page = keys.slice(offset, offset + limit).map((key) => entryOf(value, key, unplanted(value, key)));
    } else {
      const own =
        value instanceof Group ? value.entries() : isObject(value) ? this.entriesOf(values.engine, value) : [];
      const all = [...own, ...args.hidden.map((name, i): [string, unknown] => [name, hiddenValues[i]])];
      [total, page] = [all.length, all.slice(offset, offset + limit)];
    }
    return {
      type: value instanceof Group ? 'group' : values.typeOf(value),
      preview: value instanceof Group ? '' : values.preview(value),
      value: isObject(value) ? undefined : values.encode(value),
      items: page.map(([name, item]) => this.variable(values, clip(name), item)),
      total,
      truncated: offset + page.length < total || values.truncated || undefined,
    };
  }

  /** The game's fields first. The engine's are folded away, except the public ones of its own classes. */
  private entriesOf(engine: Engine | null, value: object): [string, unknown][] {
    const members = membersOf(engine, value).filter(({ key, kind }) => kind !== 'method' || Object.hasOwn(value, key));
    const entry = ({ key, property }: (typeof members)[number]) => entryOf(value, key, property);
    const games = members.filter((member) => !member.engine);
    const open = games.length > 0 ? games : members.filter((member) => !member.key.startsWith('_'));
    const shown = new Set(open);
    const folded = members.filter((member) => !shown.has(member));
    return [
      ...open.map(entry),
      ...(folded.length > 0 ? [['(engine)', new Group(() => folded.map(entry))] as [string, unknown]] : []),
    ];
  }
}

function entryOf(owner: object, key: string, property?: PropertyDescriptor): [string, unknown] {
  return [key, property && 'value' in property ? property.value : new Deferred(() => (owner as Bag)[key])];
}

function unboxed(given: unknown): unknown {
  const box = isObject(given) ? readSafely(given, '__copse_outcome') : undefined;
  if (!Array.isArray(box)) return given;
  const [value, threw] = box;
  if (threw) throw new GameError(value);
  return value;
}

function attemptType(values: Values, value: unknown): string {
  try {
    return values.typeOf(value);
  } catch {
    return 'object'; // a revoked proxy, or a window of another origin
  }
}
