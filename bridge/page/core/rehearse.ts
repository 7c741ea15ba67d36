// Finds out whether a handler would stop an event now, by running it where it can change nothing.
import type { Bag, Handler } from './engine';
import { quietly } from './quiet';
import { isObject } from './resolve';

const ABORT = {};

function abort(): never {
  throw ABORT;
}

/** An object that can be read, and on which any call or write ends the rehearsal. */
const readOnly = (value: unknown): unknown =>
  isObject(value)
    ? new Proxy(typeof value === 'function' ? () => {} : {}, {
        get: (_, key) => readOnly((value as Bag)[key]),
        set: abort,
        deleteProperty: abort,
        apply: abort,
      })
    : value;

/** Whether all that a function calls or assigns to is reached through `this` or its one parameter. */
function keepsToItself(source: string): boolean {
  const [, parameter, body] = /^(?:function\s*)?[\w$]*\s*\(([\w$]+)\)\s*\{(.*)\}$/s.exec(source) ?? [];
  const code = body?.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g, '0');
  // A proxy is not identical to its object, so nothing may be compared with a member.
  if (
    code === undefined ||
    /[`[/]|\+\+|--|=>|\?\.|\)\s*[.(]|\b(new|delete|for|while|try|function|instanceof|in)\b/.test(code)
  )
    return false;
  const acts = code.matchAll(/([\w$.]+)\s*(?:\(|(?:\*\*|<<|>>>?|&&|\|\||\?\?|[-+*%&|^])?=(?!=))/g);
  const isOwn = (chain = '') =>
    /^(if|return)$/.test(chain) || chain.startsWith('this.') || chain.startsWith(`${parameter}.`);
  const comparesObjects = /this[\w$.]*\s*[!=]==?\s*[\w$]+\.|\.[\w$]+\s*[!=]==?\s*this\b/.test(code);
  return !comparesObjects && [...acts].every(([, chain]) => isOwn(chain));
}

/** Undefined where that cannot be told. */
export function wouldStop({ fn, self, type }: Handler): boolean | undefined {
  if (!keepsToItself(Function.prototype.toString.call(fn))) return undefined;
  let stops = false;
  const stop = () => {
    stops = true;
  };
  const event = new Proxy(
    {},
    {
      get: (_, key) => (key === 'type' ? type : /^stopPropagation/.test(String(key)) ? stop : abort()),
      set(_, key, value) {
        if (value && /^propagation/.test(String(key))) stop();
        return true;
      },
    },
  );
  try {
    quietly(() => fn.call(readOnly(self), event));
    return stops;
  } catch {
    return stops || undefined;
  }
}
