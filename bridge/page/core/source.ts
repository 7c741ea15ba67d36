import type { Handler } from './engine';
import { lookUp, prototypesOf } from './resolve';

/** The name under which a function is a member of an object. */
export function methodKey(self: object, fn: unknown): string | undefined {
  for (const holder of prototypesOf(self)) {
    const key = Object.getOwnPropertyNames(holder).find(
      (name) => Object.getOwnPropertyDescriptor(holder, name)?.value === fn,
    );
    if (key) return key;
  }
  return undefined;
}

/** Whether a handler, or a method of its target that it names, has this text in its source. */
export function mentions({ fn, self }: Pick<Handler, 'fn' | 'self'>, pattern: RegExp): boolean {
  const pending = new Set<unknown>([fn]);
  for (const next of pending) {
    const source = Function.prototype.toString.call(next);
    if (pattern.test(source)) return true;
    // A bound function hides its source, but not its name.
    const names = source.includes('[native code]')
      ? [fn.name.replace('bound ', '')]
      : source.match(/(?<=\.)[\w$]+(?=\()/g);
    for (const name of (self && names) || []) {
      const method = lookUp(self as object, name)?.property.value;
      if (typeof method === 'function' && pending.size < 50) pending.add(method);
    }
  }
  return false;
}
