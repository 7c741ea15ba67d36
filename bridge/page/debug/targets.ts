// What a breakpoint's selector names in the scene as it is now.
import type { Class, Engine, Fn, SceneNode } from '../core/engine';
import { attempt, Failure } from '../core/failure';
import { isVariable } from '../core/names';
import { unplanted } from '../core/plant';
import { shortClassName, walk } from '../core/refs';
import {
  findClass,
  findMember,
  findName,
  follow,
  followName,
  functionAt,
  isNamed,
  isObject,
  lookUp,
  type MemberPlace,
  type Place,
  prototypesOf,
  read,
  type Selector,
} from '../core/resolve';

export interface Spec {
  id: number;
  kind: 'call' | 'press' | 'change' | 'listener';
  sel: Selector;
  /** Every instance of the class, and not just the selector's. For a press, every handler. */
  all?: boolean;
}

export type { MemberPlace };

export const isClassWide = ({ sel, all }: Spec): boolean => all === true || (!sel.path && sel.text === undefined);

const isMember = (place: Place | Failure): place is MemberPlace =>
  !(place instanceof Failure) && place.key !== undefined;

const nameOf = (engine: Engine, sel: Selector) =>
  sel.path || sel.text !== undefined ? undefined : findName(engine, sel);

const namesNoMember = (name: string) =>
  new Failure(
    'bad-selector',
    `${name} names no member; it looks like Canvas/Mgr:Shop.buy or Shop.buy, and members lists them`,
  );

/** Stands for the class of a function or an object that a name leads to, which has no instances. */
class NoClass {}

/** The class that a selector's member belongs to, and the steps after it. */
export function classOf(engine: Engine, { sel }: Spec) {
  const steps = sel.member ?? [];
  if (steps[0]?.name === 'Node' && (sel.path || sel.text)) {
    const type = findMember(engine, { ...sel, member: [{ name: 'Node' }, { name: 'constructor' }] }).owner
      .constructor as Class;
    return { type, name: shortClassName(engine, type) || 'Node', rest: steps.slice(1) };
  }
  const named = nameOf(engine, sel);
  if (named) {
    const value = read(named);
    const isClass = typeof value === 'function' && isObject(value.prototype) && steps.length > 1;
    return { type: isClass ? (value as Class) : NoClass, name: named.ref(), rest: steps.slice(1) };
  }
  const [root, first] = [engine.root(), steps[0]?.name ?? ''];
  if (steps.length === 1 && !sel.file && root && engine.children(root).some((node) => isNamed(engine, node, first)))
    throw namesNoMember(first);
  const { type, name, rest } = findClass(engine, steps, sel.file);
  return { type, name, rest: rest[0]?.index === undefined ? rest : rest.slice(1) };
}

/** The member on the class itself, which is there before any instance is. */
export function placeOnClass(engine: Engine, spec: Spec): MemberPlace | undefined {
  const { type, name, rest } = classOf(engine, spec);
  const named = type === NoClass && nameOf(engine, spec.sel);
  if (named) {
    const place = followName(named, rest) as MemberPlace;
    if (spec.kind === 'change' && isVariable(place))
      throw new Failure('unsupported', `${place.ref()} is no let or var that this build has kept; name a member of it`);
    return place;
  }
  if (rest.length === 0) throw namesNoMember(name);
  const first = rest[0]?.name ?? '';
  const isStatic = !(first in type.prototype) && first in type && !(first in Function.prototype);
  if (!isStatic && (rest.length > 1 || spec.kind === 'change')) return undefined;
  const place = attempt(() => follow(isStatic ? type : type.prototype, rest, () => name));
  return isMember(place) ? place : undefined;
}

export function sceneObjects(engine: Engine): object[] {
  const objects: object[] = [];
  const root = engine.root();
  if (root) walk(engine, root, (node: SceneNode) => objects.push(node, ...engine.components(node)));
  return objects;
}

/** The member on each instance in the scene, or on just the one that has joined it. */
export function placesOnInstances(engine: Engine, spec: Spec, joined?: object): (MemberPlace | Failure)[] {
  const { type, name, rest } = classOf(engine, spec);
  return (joined ? [joined] : sceneObjects(engine))
    .filter((instance) => instance instanceof type)
    .map((instance) => attempt(() => follow(instance, rest, () => name)))
    .map((place) =>
      isMember(place) || place instanceof Failure ? place : new Failure('bad-selector', `name a member of ${name}`),
    );
}

export interface Callable {
  fn: Fn;
  holder: object;
}

/** The game's functions behind a member: the method, or an accessor's getter and setter. */
export function callablesAt(place: MemberPlace): Callable[] {
  for (const holder of prototypesOf(place.owner)) {
    const property = unplanted(holder, place.key);
    if (!property) continue;
    const functions = [property.value, property.get, property.set].filter((fn) => typeof fn === 'function');
    if (functions.length > 0) return functions.map((fn) => ({ fn, holder }));
    break;
  }
  return [{ fn: functionAt(place), holder: place.owner }];
}

/** Whether every call of a per-frame method goes through its name, so that a wrapper sees them all. */
export function isCalledByName(engine: Engine, { owner, key }: MemberPlace, { fn, holder }: Callable): boolean {
  if (holder === owner && !Object.hasOwn(holder, 'constructor')) return false;
  if (!engine.callsByName(key, fn)) return false;
  const takesReference = new RegExp(`\\.${key}\\b(?!\\s*\\(|\\s*=[^=]|\\.(call|apply)\\()`);
  const isCopy = (value: unknown) => value === fn || (typeof value === 'function' && value.name === `bound ${fn.name}`);
  const holdsCopy = (instance: object) =>
    Object.prototype.isPrototypeOf.call(holder, instance) &&
    Object.keys(instance).some((field) => isCopy(lookUp(instance, field)?.property.value));
  for (const prototype of prototypesOf(owner)) {
    if (engine.isEnginePrototype(prototype) && Object.hasOwn(prototype, 'constructor')) break;
    const methods = Object.values(Object.getOwnPropertyDescriptors(prototype)).map((property) => property.value);
    if (methods.some((method) => typeof method === 'function' && takesReference.test(String(method)))) return false;
  }
  let copied = false;
  const root = engine.root();
  if (root)
    walk(engine, root, (node) => {
      copied ||= engine.components(node).some(holdsCopy);
    });
  return !copied;
}
