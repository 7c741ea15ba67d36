// The modules' names that the client has found in this document. Only it can read maps and scopes.
import { Failure } from './failure';
import type { MemberPlace, Place } from './resolve';

const found = new Map<string, () => MemberPlace>();

export const moduleName = (name: string, file = ''): MemberPlace | undefined => found.get(`${file}:${name}`)?.();

export function keepModuleName({ name, file = '' }: { name: string; file?: string }, place: () => MemberPlace): true {
  found.set(`${file}:${name}`, place);
  return true;
}

const copies = new WeakSet<object>();

/** Holds the value of a variable, which a write would not reach. */
export function copyOf(name: string, value: unknown): object {
  const copy = Object.freeze({ [name]: value });
  copies.add(copy);
  return copy;
}

export function refuseVariable({ owner, ref }: Place, instead: string): void {
  if (!copies.has(owner)) return;
  const why = 'is a variable, which only the code of its module can change or watch';
  throw new Failure('unsupported', `${ref()} ${why}; ${instead}`);
}
