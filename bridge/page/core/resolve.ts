import type { Bag, Class, Engine, SceneNode } from './engine';
import { Failure, inGame, nearest, quote } from './failure';
import { moduleName } from './names';
import { componentName, memberSuffix, Refs, walk, wellFormed } from './refs';

export interface Segment {
  name: string;
  index?: number;
  deep?: boolean;
}

export interface Step {
  name?: string;
  index?: number;
}

/** The parsed form of the Go package selector. */
export interface Selector {
  path?: Segment[];
  text?: string;
  member?: Step[];
  /** The module that declares the first member. */
  file?: string;
}

export interface Lookup {
  /** Refuse a bare name that several siblings share. */
  strict?: boolean;
  /** Take the nearest pressable node at or above a text. */
  pressable?: boolean;
}

const MAX_LISTED = 20;

export function sceneOf(engine: Engine): SceneNode {
  const root = engine.root();
  if (!root) throw new Failure('no-scene', 'the game has no scene yet; run doctor to see why');
  return root;
}

function refsOf(engine: Engine, nodes: readonly SceneNode[]): string[] {
  const refs = new Refs(engine);
  return nodes.slice(0, MAX_LISTED).map((node) => refs.of(node));
}

function ambiguous(engine: Engine, what: string, nodes: readonly SceneNode[]): Failure {
  return new Failure('ambiguous', `${what} names ${nodes.length} nodes; use one of them`, () => refsOf(engine, nodes));
}

/** Of several matches, those on the main canvas win, so that another canvas makes no selector ambiguous. */
function mainFirst(engine: Engine, nodes: SceneNode[]): SceneNode[] {
  const onMain = nodes.length > 1 ? nodes.filter((node) => engine.canvas(node) === engine.canvas()) : nodes;
  return onMain.length > 0 ? onMain : nodes;
}

function descendants(engine: Engine, root: SceneNode): SceneNode[] {
  const all: SceneNode[] = [];
  walk(engine, root, (node) => all.push(node));
  return all;
}

export const isNamed = (engine: Engine, node: SceneNode, name: string): boolean =>
  wellFormed(engine.nameOf(node)) === name;

/** The children that a segment names, added to found. */
function matchChildren(engine: Engine, parent: SceneNode, segment: Segment, every: boolean, found: SceneNode[]): void {
  let position = 0;
  for (const child of engine.children(parent)) {
    if (!isNamed(engine, child, segment.name)) continue;
    if (segment.index !== undefined && segment.index !== position++) continue;
    found.push(child);
    if (!every || segment.index !== undefined) return;
  }
}

function missingSegment(engine: Engine, parents: SceneNode[], segment: Segment): Failure {
  const root = sceneOf(engine);
  const parent = parents[0] ?? root;
  const place = parent === root ? `the scene ${quote(engine.nameOf(root))}` : new Refs(engine).of(parent);
  const name = quote(segment.name) + (segment.index === undefined ? '' : `[${segment.index}]`);
  return new Failure('not-found', `there is no node ${name} ${segment.deep ? 'below' : 'in'} ${place}`, () => {
    const all = descendants(engine, root);
    const elsewhere = all.filter((node) => isNamed(engine, node, segment.name)).slice(0, 3);
    const near = nearest(segment.name, segment.deep ? all : engine.children(parent), (node) => engine.nameOf(node));
    return refsOf(engine, [...new Set([...elsewhere, ...near])]);
  });
}

function byPath(engine: Engine, path: Segment[], strict: boolean): SceneNode {
  let nodes = [sceneOf(engine)];
  let searching = false;
  for (const segment of path) {
    searching ||= segment.deep === true;
    const parents = segment.deep ? new Set(nodes.flatMap((node) => [node, ...descendants(engine, node)])) : nodes;
    const found: SceneNode[] = [];
    for (const parent of parents) matchChildren(engine, parent, segment, searching || strict, found);
    if (found.length === 0) throw missingSegment(engine, nodes, segment);
    if (found.length > 1 && !searching) throw ambiguous(engine, quote(segment.name), found);
    nodes = found;
  }
  nodes = mainFirst(engine, nodes);
  if (nodes.length > 1) throw ambiguous(engine, 'the selector', nodes);
  return nodes[0] as SceneNode;
}

export function pressableAbove(engine: Engine, node: SceneNode): SceneNode | undefined {
  for (let at: SceneNode | null = node; at && at !== engine.root(); at = engine.parent(at)) {
    if (engine.interactable(at) !== undefined) return at;
  }
  return undefined;
}

const tidy = (text: string): string => text.trim().replace(/\s+/g, ' ');

/** The active node below another that shows a text. */
export function textIn(engine: Engine, top: SceneNode, text: string): SceneNode | undefined {
  let found: SceneNode | undefined;
  walk(engine, top, (node) => {
    if (found || !engine.isActive(node)) return false;
    if (tidy(engine.textOf(node) ?? '') === tidy(text)) found = node;
    return true;
  });
  return found;
}

function byText(engine: Engine, text: string, pressable: boolean): SceneNode {
  const wanted = tidy(text);
  const shown: string[] = [];
  const found = new Set<SceneNode>();
  walk(engine, sceneOf(engine), (node) => {
    if (!engine.isActive(node)) return false;
    const own = engine.textOf(node);
    if (own) shown.push(tidy(own));
    if (own && shown.at(-1) === wanted) found.add((pressable && pressableAbove(engine, node)) || node);
    return true;
  });
  if (found.size === 0) {
    throw new Failure('not-found', `no active node shows the text ${quote(text)}`, () =>
      nearest(wanted, shown).map((near) => `text=${near.replace(/\\|:(?=\w+\.)/g, '\\$&')}`),
    );
  }
  // A title that repeats its button's words does not make the button ambiguous.
  const matches = mainFirst(engine, [...found]);
  const buttons = matches.filter((node) => pressable && engine.interactable(node) !== undefined);
  const nodes = buttons.length > 0 ? buttons : matches;
  if (nodes.length > 1) throw ambiguous(engine, `text=${text}`, nodes);
  return nodes[0] as SceneNode;
}

export function findNode(engine: Engine, selector: Selector, lookup: Lookup = {}): SceneNode {
  if (selector.text !== undefined) return byText(engine, selector.text, lookup.pressable === true);
  return byPath(engine, selector.path ?? [], lookup.strict === true);
}

/** Each way to read the leading steps as a class name, longest first. */
function* classPrefixes(steps: Step[]): Generator<[string, Step[]]> {
  const firstIndex = steps.findIndex((step) => step.name === undefined);
  for (let length = firstIndex < 0 ? steps.length : firstIndex; length > 0; length--) {
    const names = steps.slice(0, length).map((step) => step.name);
    yield [names.join('.'), steps.slice(length)];
  }
}

const classNamed = (engine: Engine, name: string): Class | undefined =>
  engine.findClass(name) ?? engine.findClass(`cc.${name}`);

/** The class that a member starts with, and the steps after it. */
export function findClass(engine: Engine, steps: Step[], file?: string): { type: Class; name: string; rest: Step[] } {
  if (file) throw new Failure('not-found', `${steps[0]?.name} of ${file} has not been found yet`);
  for (const [name, rest] of classPrefixes(steps)) {
    const type = classNamed(engine, name);
    if (type) return { type, name, rest };
  }
  const wanted = steps[0]?.name ?? '';
  throw new Failure('no-component', `no class is registered as ${quote(wanted)}`, () =>
    nearest(wanted, engine.classNames()),
  );
}

export function findComponent(engine: Engine, node: SceneNode, steps: Step[]): [object, Step[]] {
  const components = engine.components(node);
  for (const [name, rest] of classPrefixes(steps)) {
    if (name === 'Node' || name === 'cc.Node') return [node, rest];
    let matches = components.filter((component) => engine.className(component) === name);
    if (matches.length === 0) matches = components.filter((component) => engine.className(component) === `cc.${name}`);
    const base = matches.length === 0 && classNamed(engine, name);
    if (base) matches = [...components, node].filter((candidate) => candidate instanceof base);
    const index = rest[0]?.index;
    const match = matches[index ?? 0];
    if (match) return [match, index === undefined ? rest : rest.slice(1)];
  }
  const ref = new Refs(engine).of(node);
  const wanted = (steps[0]?.name ?? '') + (steps[1]?.index === undefined ? '' : `[${steps[1].index}]`);
  throw new Failure('no-component', `${ref} has no component ${quote(wanted)}`, () =>
    nearest(wanted, [...components.map((component) => componentName(engine, node, component)), 'Node']).map(
      (name) => `${ref}:${name}`,
    ),
  );
}

export function* prototypesOf(value: object): Generator<object> {
  for (let at: object | null = value; at && at !== Object.prototype && at !== Function.prototype; ) {
    yield at;
    at = Object.getPrototypeOf(at);
  }
}

const MAX_LISTED_INDEXES = 10_000;

/** The names of an object's own properties. A long list's are left out: there would be a string for each index. */
export function ownNames(value: object): string[] {
  const isIndexed = Array.isArray(value) || ArrayBuffer.isView(value) || value instanceof String;
  const isLong = isIndexed && !Object.hasOwn(value, 'constructor') && (value as unknown[]).length > MAX_LISTED_INDEXES;
  return isLong ? [] : Object.getOwnPropertyNames(value);
}

/** A property, wherever on the prototype chain it is. */
export function lookUp(value: object, key: PropertyKey): { holder: object; property: PropertyDescriptor } | undefined {
  for (const holder of prototypesOf(value)) {
    const property = Object.getOwnPropertyDescriptor(holder, key);
    if (property) return { holder, property };
  }
  return undefined;
}

export const isObject = (value: unknown): value is object =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';

/** What a selector names: a member of an owner or, with no key, the owner itself. */
export interface Place {
  owner: object;
  key?: string;
  /** The selector in full, with the indexes that were taken. */
  ref(): string;
  /** The member that holds the owner, on a path of several. */
  via?: Place;
}

export type MemberPlace = Place & { key: string };

export function read({ owner, key }: Pick<Place, 'owner' | 'key'>): unknown {
  if (key === undefined) return owner;
  return inGame(() => (owner instanceof Map && owner.has(key) ? owner.get(key) : (owner as Bag)[key]));
}

/** Follows members from an object. Every one of them must exist. */
export function follow(start: object, steps: Step[], startRef: () => string): Place {
  let place: Place = { owner: start, ref: startRef };
  for (const step of steps) {
    const { ref } = place;
    const key = step.name ?? String(step.index);
    const value = read(place);
    let owner: object = Object(value);
    if (!(key in owner) && owner.constructor !== Object && Object.hasOwn(owner.constructor ?? {}, key)) {
      owner = owner.constructor;
    } else if (!(key in owner) && !(owner instanceof Map && owner.has(key))) {
      const state = value === null || value === undefined ? `is ${value}, so it ` : '';
      throw new Failure('no-member', `${ref()} ${state}has no member ${quote(key)}`, () => {
        const keys = [...prototypesOf(owner)].flatMap((holder) => ownNames(holder).slice(0, 500));
        return nearest(key, keys).map((near) => ref() + memberSuffix(near));
      });
    }
    place = { owner, key, ref: () => ref() + memberSuffix(key), via: place.key === undefined ? undefined : place };
  }
  return place;
}

const isRegistered = (engine: Engine, steps: Step[]): boolean =>
  [...classPrefixes(steps)].some(([name]) => classNamed(engine, name));

function globalNamed(engine: Engine, name: string): MemberPlace | undefined {
  const isThere = name !== 'cc' && !classNamed(engine, name) && isObject((window as unknown as Bag)[name]);
  return isThere ? { owner: window, key: name, ref: () => name } : undefined;
}

/** A class has its instances' members too. */
function holderOf(value: unknown, first = ''): object {
  const isOnPrototype = typeof value === 'function' && first in (value.prototype ?? {}) && !Object.hasOwn(value, first);
  return isOnPrototype ? value.prototype : Object(value);
}

const hasMember = (place: Place, step?: Step): boolean =>
  step?.name === undefined || step.name in holderOf(read(place), step.name);

/**
 * The global or the module's name that a selector starts with, unless that is a registered class.
 * A module's Audio or Storage wins over the browser's where that lacks the member, or none is named.
 */
export function findName(engine: Engine, { file, member: steps = [] }: Selector): MemberPlace | undefined {
  const name = steps[0]?.name ?? '';
  const global = file ? undefined : globalNamed(engine, name);
  if (global && (steps.length > 1 ? hasMember(global, steps[1]) : !moduleName(name))) return global;
  return file || !isRegistered(engine, steps) ? moduleName(name, file) : undefined;
}

/** Whether the modules are to be asked for the name that a selector starts with. */
export function needsModule(engine: Engine, sel: Selector): boolean {
  const steps = sel.member ?? [];
  const isGlobals = steps.length > 1 && findName(engine, sel)?.owner === window;
  return sel.file !== undefined || (!isGlobals && !isRegistered(engine, steps));
}

/** Follows the steps after a global or a module's name. */
export function followName(start: MemberPlace, rest: Step[]): Place {
  const value = read(start);
  if (rest.length === 0) return start;
  if (value === undefined || value === null) throw new Failure('not-found', `${start.ref()} is still ${value}`);
  return follow(holderOf(value, rest[0]?.name), rest, start.ref);
}

export function findPlace(engine: Engine, selector: Selector, lookup: Lookup = {}): Place {
  const steps = selector.member ?? [];
  if (!selector.path && selector.text === undefined) {
    const start = findName(engine, selector) ?? (selector.file ? undefined : globalNamed(engine, steps[0]?.name ?? ''));
    if (start) return followName(start, steps.slice(1));
    const { type, name, rest } = findClass(engine, steps, selector.file);
    return follow(holderOf(type, rest[0]?.name), rest, () => name);
  }
  const node = findNode(engine, selector, lookup);
  if (steps.length === 0) return { owner: node, ref: () => new Refs(engine).of(node) };
  const [start, rest] = findComponent(engine, node, steps);
  return follow(start, rest, () => new Refs(engine).select(start) + (start === node ? ':Node' : ''));
}

/** A place that must be a member, such as a method to call or a field to assign. */
export function findMember(engine: Engine, selector: Selector, lookup?: Lookup): MemberPlace {
  return memberOf(findPlace(engine, selector, lookup));
}

export function memberOf(place: Place): MemberPlace {
  if (place.key !== undefined) return { ...place, key: place.key };
  throw new Failure('bad-selector', `${place.ref()} is no field or method; run members on it to list them`);
}

export function functionAt(place: MemberPlace): (...args: unknown[]) => unknown {
  const value = read(place);
  if (typeof value === 'function') return value as (...args: unknown[]) => unknown;
  const kind = value === null ? 'null' : typeof value;
  throw new Failure(
    'not-a-function',
    `${place.ref()} is not a function but ${kind}; get reads it, and break_on_change stops where it is written`,
  );
}
