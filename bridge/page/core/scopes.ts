// V8's scope objects, which the client hands in.
import type { Bag } from './engine';

export const UNAVAILABLE = Symbol();

/** The variables of one of V8's scope objects. Reading one that is not yet initialised throws. */
export function variablesOf(scope: object): [string, unknown][] {
  return Object.getOwnPropertyNames(scope).map((name) => {
    try {
      return [name, (scope as Bag)[name]];
    } catch {
      return [name, UNAVAILABLE];
    }
  });
}

/** The variables in a function's [[Scopes]], innermost first. The last scope is the global one. */
export function closureVariables(scopes: unknown): [string, unknown][] {
  return Array.from(scopes as ArrayLike<{ object: object }>)
    .slice(0, -1)
    .flatMap(({ object }) => variablesOf(object));
}
