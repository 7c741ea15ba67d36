// Reading the tree.
import type { Bag, Engine, Handler, SceneNode } from './engine';
import { componentName, isShown, Refs, shortClassName, walk } from './refs';
import { findNode, type Selector, sceneOf } from './resolve';
import { methodKey } from './source';

export interface Descriptor {
  ref: string;
  active?: boolean;
  button?: true;
  interactable?: false;
  click?: { target?: string; component: string; handler: string; data?: string }[];
  label?: string;
  codeHandlers?: { type: string; fn?: string }[];
  components?: string[];
  children?: number;
}

/** Class.method where the handler is a member of its target; else the function's own name. */
export function handlerName(engine: Engine, { fn, self }: Handler): string | undefined {
  const key = self && methodKey(self, fn);
  return key ? [shortClassName(engine, self), key].filter(Boolean).join('.') : fn.name || undefined;
}

/** What there is to say of a node beyond its ref; undefined for most nodes. */
function traits(engine: Engine, refs: Refs, node: SceneNode): Omit<Descriptor, 'ref'> | undefined {
  const label = engine.textOf(node);
  const interactable = engine.interactable(node);
  if (interactable === undefined) return label === undefined ? undefined : { label };
  const click = engine.clicks(node).map(({ target, component, handler, data }) => {
    return { target: target ? refs.find(target) : undefined, component, handler, data: data || undefined };
  });
  const codeHandlers = engine
    .handlers(node)
    .filter((handler) => handler.type !== 'clickEvent')
    .map((handler) => ({ type: handler.type, fn: handlerName(engine, handler) }));
  return {
    button: true,
    interactable: interactable ? undefined : false,
    click: click.length > 0 ? click : undefined,
    label,
    codeHandlers: codeHandlers.length > 0 ? codeHandlers : undefined,
  };
}

export function describeNode(engine: Engine, refs: Refs, node: SceneNode): Descriptor {
  return { ref: refs.of(node), ...traits(engine, refs, node) };
}

/** The first text that a node or its children show. */
export function captionOf(engine: Engine, node: SceneNode): string | undefined {
  let caption = engine.textOf(node);
  walk(engine, node, (child) => {
    if (caption || !engine.isActive(child)) return false;
    caption = engine.textOf(child);
    return true;
  });
  return caption;
}

/** Visits nodes with whether they and all their parents are active. */
export function walkScene(
  engine: Engine,
  includeInactive: boolean,
  visit: (node: SceneNode, shown: boolean) => void,
): void {
  const hidden = new Set<SceneNode | null>();
  walk(engine, sceneOf(engine), (node) => {
    const shown = engine.isActive(node) && (hidden.size === 0 || !hidden.has(engine.parent(node)));
    if (!shown && !includeInactive) return false;
    if (!shown) hidden.add(node);
    visit(node, shown);
    return true;
  });
}

export interface SnapshotOptions {
  relevant?: boolean;
  includeInactive?: boolean;
  components?: boolean;
}

export function snapshot(engine: Engine, options: SnapshotOptions = {}) {
  const refs = new Refs(engine);
  const items: Descriptor[] = [];
  walkScene(engine, options.includeInactive === true, (node, shown) => {
    const found = traits(engine, refs, node);
    if (!found && options.relevant) return;
    const item: Descriptor = found ? { ref: refs.of(node), ...found } : { ref: refs.of(node) };
    if (!shown) item.active = false;
    const parts = options.components && engine.components(node);
    if (parts && parts.length > 0) item.components = parts.map((part) => componentName(engine, node, part));
    items.push(item);
  });
  return { items };
}

/** One page of a node's children, or of the scene's. */
export function children(
  engine: Engine,
  { sel, offset = 0, limit = 200 }: { sel?: Selector; offset?: number; limit?: number },
) {
  const parent = sel ? findNode(engine, sel) : sceneOf(engine);
  const all = engine.children(parent);
  const refs = new Refs(engine);
  const shown = isShown(engine, parent);
  const items = all.slice(offset, offset + limit).map((node) => ({
    ...describeNode(engine, refs, node),
    active: shown && engine.isActive(node) ? undefined : false,
    children: engine.children(node).length || undefined,
    components: engine.components(node).map((part) => componentName(engine, node, part)),
  }));
  return { items, total: all.length, truncated: offset + limit < all.length || undefined };
}

export interface Query {
  text?: string;
  name?: string;
  component?: string;
}

export function find(engine: Engine, query: Query) {
  const has = (text: string | undefined, part: string | undefined) =>
    !part || text?.toLowerCase().includes(part.toLowerCase());
  const refs = new Refs(engine);
  const items: Descriptor[] = [];
  walkScene(engine, true, (node, shown) => {
    if (!has(engine.nameOf(node), query.name) || (query.text && !has(engine.textOf(node), query.text))) return;
    if (
      query.component &&
      ![...engine.components(node), node].some((part) => has(engine.className(part), query.component))
    )
      return;
    items.push({ ...describeNode(engine, refs, node), active: shown ? undefined : false });
  });
  return { items };
}

export function nodeState(engine: Engine, { sel }: { sel: Selector }) {
  const node = findNode(engine, sel);
  const ref = new Refs(engine).of(node);
  const worldScale = { x: 1, y: 1 };
  for (let at: SceneNode | null = node; at && engine.parent(at); at = engine.parent(at)) {
    const { x, y } = engine.scaleOf(at);
    Object.assign(worldScale, { x: worldScale.x * x, y: worldScale.y * y });
  }
  const state = { ref, active: engine.isActive(node), activeInHierarchy: isShown(engine, node) };
  return { ...state, ...engine.geometry(node), worldScale };
}

/** The game's own handlers on a node. `fn` is for the caller to locate. */
export function listeners(engine: Engine, { sel }: { sel: Selector }) {
  const node = findNode(engine, sel, { pressable: true });
  const refs = new Refs(engine);
  const handlers = engine.handlers(node);
  const items = handlers.map((handler): Bag => {
    return { type: handler.type, fn: handlerName(engine, handler), target: handler.self && refs.select(handler.self) };
  });
  return { ref: refs.of(node), items, handlers };
}
