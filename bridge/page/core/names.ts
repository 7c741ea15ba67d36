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
const variables = new WeakSet<object>();

/** Marks an object that stands for a variable, and so sees none of the game's writes. */
export function asVariable(holder: object): object {
  variables.add(holder);
  return holder;
}

export const isVariable = ({ owner }: Place): boolean => variables.has(owner);

/** Holds the value of a variable, which a write would not reach. */
export function copyOf(name: string, value: unknown): object {
  const copy = Object.freeze({ [name]: value });
  copies.add(copy);
  return asVariable(copy);
}

export function refuseCopy({ owner, ref }: Place): void {
  if (copies.has(owner)) throw new Failure('unsupported', `${ref()} is a variable that only its module can change`);
}
