import type { Engine, SceneNode } from './engine';

// These mirror the Go package selector; a browser test holds the two together.
const IN_NAME = /[\\/:[\]\p{Cc}]|^(?:[#-]|\*(?=\*$)|t(?=ext=))/gu;
const IN_MEMBER = /[\\/:[\].\p{Cc}]/gu;

const escapeOne = (char: string): string =>
  /\p{Cc}/u.test(char) ? `\\u{${char.charCodeAt(0).toString(16)}}` : `\\${char}`;

export const escapeName = (name: string): string => name.replace(IN_NAME, escapeOne);

/** A member as it follows its owner's selector. */
export const memberSuffix = (key: string): string =>
  /^\d+$/.test(key) ? `[${key}]` : `.${key.replace(IN_MEMBER, escapeOne)}`;

/** A name as Go can hold it: half an emoji becomes U+FFFD. */
export const wellFormed = (name: string): string => (name.toWellFormed ? name.toWellFormed() : name);

/** The path segments of siblings with these names. Shared and empty names get an index. */
export function segments(names: readonly string[]): string[] {
  const seen = new Map<string, { escaped: string; first: number; count: number }>();
  const out: string[] = [];
  for (const raw of names) {
    const name = wellFormed(raw);
    const earlier = seen.get(name);
    if (!earlier) {
      const escaped = escapeName(name);
      seen.set(name, { escaped, first: out.length, count: 1 });
      out.push(escaped || '[0]');
      continue;
    }
    if (earlier.count === 1) out[earlier.first] = `${earlier.escaped}[0]`;
    out.push(`${earlier.escaped}[${earlier.count++}]`);
  }
  return out;
}

/** Visits the nodes below root in drawing order. Returning false skips a node's children. */
export function walk(engine: Engine, root: SceneNode, visit: (node: SceneNode) => unknown): void {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (node !== root && visit(node) === false) continue;
    const children = engine.children(node);
    for (let i = children.length - 1; i >= 0; i--) stack.push(children[i] as SceneNode);
  }
}

/** Visits a node and all below it. */
export function eachFrom(engine: Engine, top: SceneNode, visit: (node: SceneNode) => void): void {
  visit(top);
  walk(engine, top, (node) => void visit(node));
}

export function isShown(engine: Engine, node: SceneNode): boolean {
  const root = engine.root();
  let at: SceneNode | null = node;
  while (at && at !== root && engine.isActive(at)) at = engine.parent(at);
  return at === root;
}

/** Names nodes and components. It caches, so it serves one state of the scene only. */
export class Refs {
  private readonly known = new Map<SceneNode, string>();

  constructor(
    private readonly engine: Engine,
    private readonly tree: Pick<Engine, 'root' | 'parent' | 'children' | 'nameOf'> = engine,
  ) {}

  /** Undefined for the root, and for a node outside the scene. */
  find(node: SceneNode): string | undefined {
    const { tree, known } = this;
    const named = known.get(node);
    if (named !== undefined) return named;
    const root = tree.root();
    const unnamedParents: SceneNode[] = [];
    for (let at = node; at !== root && !known.has(at); ) {
      const parent = tree.parent(at);
      if (!parent) return undefined;
      unnamedParents.push(parent);
      at = parent;
    }
    for (const parent of unnamedParents.reverse()) {
      const prefix = parent === root ? '' : `${known.get(parent)}/`;
      const children = tree.children(parent);
      const names = segments(children.map((child) => tree.nameOf(child)));
      for (let i = 0; i < children.length; i++) known.set(children[i] as SceneNode, prefix + names[i]);
    }
    return known.get(node);
  }

  of(node: SceneNode): string {
    return (
      this.find(node) ?? `${this.engine.nameOf(node)} (${node === this.tree.root() ? 'the scene' : 'not in the scene'})`
    );
  }

  /** The selector of a node or component; undefined for any other object. */
  select(value: object): string | undefined {
    const node = this.engine.nodeOf(value);
    if (!node) return undefined;
    return node === value ? this.of(node) : `${this.of(node)}:${componentName(this.engine, node, value)}`;
  }
}

/** A class's name without the engine's prefix, unless the game has a class of that name. */
export function shortClassName(engine: Engine, value: object): string {
  const name = engine.className(value);
  return name.startsWith('cc.') && !engine.findClass(name.slice(3)) ? name.slice(3) : name;
}

export function componentName(engine: Engine, node: SceneNode, component: object): string {
  const name = engine.className(component);
  const alike = engine.components(node).filter((other) => engine.className(other) === name);
  const escaped = shortClassName(engine, component).split('.').map(escapeName).join('.');
  return alike.length > 1 ? `${escaped}[${alike.indexOf(component)}]` : escaped;
}
