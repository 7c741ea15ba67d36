// Would a real touch reach a node? The engine answers for the canvas; this adds the page around it.
import type { Engine, Point, SceneNode, TouchMap } from './engine';
import { isShown, Refs, walk } from './refs';
import { findNode, type Selector, sceneOf, textIn } from './resolve';
import { captionOf, describeNode, walkScene } from './scene';

export interface Answer {
  reachable: boolean | 'unsure';
  blockedBy?: string;
  why?: string;
}

const SAMPLES = [0.1, 0.3, 0.5, 0.7, 0.9];
const MAX_SCANNED = 100;

export const canvasesOf = (engine: Engine): (HTMLCanvasElement | null)[] => engine.canvases?.() ?? [engine.canvas()];

/** What is on top at a point, in the document or shadow tree of a canvas. */
export const elementAt = (canvas: Element | null, { x, y }: Point): Element | null =>
  ((canvas?.getRootNode() ?? document) as Document | ShadowRoot).elementFromPoint?.(x, y) ?? null;

export class Reach {
  readonly refs: Refs;
  readonly touches: TouchMap<SceneNode>;
  private readonly boxes = new Map<HTMLCanvasElement | null, DOMRect | undefined>();

  constructor(private readonly engine: Engine) {
    this.refs = new Refs(engine);
    this.touches = engine.touchMap();
  }

  private boxOf(canvas: HTMLCanvasElement | null): DOMRect | undefined {
    if (!this.boxes.has(canvas)) this.boxes.set(canvas, canvas?.getBoundingClientRect());
    return this.boxes.get(canvas);
  }

  /** Mouse events carry whole pixels, so that is what is judged and clicked. */
  pointAt(node: SceneNode, across = 0.5, down = 0.5): Point | null {
    const at = this.touches.pointAt(node, across, down);
    return at && Number.isFinite(at.x + at.y) ? { x: Math.round(at.x), y: Math.round(at.y) } : null;
  }

  /** Where to touch the node that a selector led to. A text is touched itself, since what listens may be the whole screen. */
  aimAt(node: SceneNode, sel: Selector): Point | null {
    const text = sel.text === undefined ? undefined : textIn(this.engine, node, sel.text);
    const [at, box] = text ? [this.pointAt(text), this.bounds(node)] : [];
    const isInside = at && box && at.x > box.x && at.x < box.x + box.width && at.y > box.y && at.y < box.y + box.height;
    return isInside ? at : this.pointAt(node);
  }

  /** A point of the viewport as tap and drag take it. */
  onCanvas({ x, y }: Point): Point {
    const origin = this.boxOf(this.engine.canvas());
    return { x: x - (origin?.x ?? 0), y: y - (origin?.y ?? 0) };
  }

  isOnScreen(at: Point | null, canvas: HTMLCanvasElement | null): boolean {
    const box = this.boxOf(canvas);
    if (!at || !box) return false;
    const inView = at.x >= 0 && at.y >= 0 && at.x < innerWidth && at.y < innerHeight;
    return inView && at.x >= box.left && at.x < box.right && at.y >= box.top && at.y < box.bottom;
  }

  answer(node: SceneNode, at: Point | null): Answer {
    if (!isShown(this.engine, node)) return { reachable: false, why: 'inactive' };
    if (!at) return { reachable: false, why: 'no camera shows it, or it has no size' };
    const canvas = this.engine.canvas(node);
    if (!this.isOnScreen(at, canvas)) return { reachable: false, why: 'off screen' };
    const top = elementAt(canvas, at);
    if (top !== canvas) {
      const name = top?.id ? `#${top.id}` : top?.classList[0] ? `.${top.classList[0]}` : '';
      return { reachable: false, blockedBy: `<${top?.localName}${name}>`, why: 'an HTML element is over the canvas' };
    }
    const { reachable, blockedBy, why } = this.touches.verdict(node, at);
    return { reachable, blockedBy: blockedBy && this.refs.of(blockedBy), why };
  }

  isVisible(node: SceneNode): boolean {
    const { opacity, scale } = this.engine.geometry(node);
    if (opacity === 0 || scale.x === 0 || scale.y === 0 || !isShown(this.engine, node)) return false;
    const bounds = this.bounds(node);
    return bounds !== null && bounds.width > 0 && bounds.height > 0;
  }

  /** The part of the node's box that is on screen. */
  bounds(node: SceneNode): (Point & { width: number; height: number }) | null {
    const corners = [0, 1, 2, 3].flatMap((corner) => this.touches.pointAt(node, corner & 1, corner >> 1) ?? []);
    const box = this.boxOf(this.engine.canvas(node));
    if (corners.length === 0 || !box) return null;
    const [xs, ys] = [corners.map((at) => at.x), corners.map((at) => at.y)];
    const x = Math.max(Math.min(...xs), box.left, 0);
    const y = Math.max(Math.min(...ys), box.top, 0);
    const width = Math.min(Math.max(...xs), box.right, innerWidth) - x;
    return { x, y, width, height: Math.min(Math.max(...ys), box.bottom, innerHeight) - y };
  }

  /** The last node drawn over a point after this node and its children. */
  occluder(node: SceneNode, at: Point): SceneNode | undefined {
    let passed = false;
    let top: SceneNode | undefined;
    walk(this.engine, sceneOf(this.engine), (other) => {
      passed ||= other === node;
      if (other === node || !this.engine.isActive(other)) return false;
      if (passed && this.touches.covers(other, at)) top = other;
      return true;
    });
    return top;
  }
}

export function reachable(engine: Engine, { sel }: { sel: Selector }) {
  const node = findNode(engine, sel, { pressable: true });
  const reach = new Reach(engine);
  const at = reach.aimAt(node, sel);
  const centre = reach.answer(node, at);
  const samples = SAMPLES.flatMap((across) =>
    SAMPLES.map((down) => reach.answer(node, reach.pointAt(node, across, down))),
  );
  const fraction = samples.filter((sample) => sample.reachable === true).length / samples.length;
  const visible = reach.isVisible(node);
  const occluder = visible && at ? reach.occluder(node, at) : undefined;
  return {
    ref: reach.refs.of(node),
    ...centre,
    blockedBy: centre.blockedBy ?? null,
    reachableFraction: fraction,
    partial: (fraction > 0 && fraction < 1) || undefined,
    occludedBy: occluder && reach.refs.of(occluder),
    visible,
    via: `${engine.name} hit test`,
    at: at ? reach.onCanvas(at) : undefined,
    atInFrame: at ?? undefined,
  };
}

function describeButton(engine: Engine, reach: Reach, node: SceneNode) {
  const { reachable, blockedBy, why } = reach.answer(node, reach.pointAt(node));
  const visible = reach.isVisible(node) ? undefined : false;
  return {
    ...describeNode(engine, reach.refs, node),
    label: captionOf(engine, node),
    reachable,
    blockedBy,
    why,
    visible,
  };
}

export function interactive(engine: Engine) {
  const reach = new Reach(engine);
  const items: ReturnType<typeof describeButton>[] = [];
  walkScene(engine, false, (node) => {
    if (engine.interactable(node) !== undefined) items.push(describeButton(engine, reach, node));
  });
  return { items };
}

export function scan(engine: Engine) {
  const reach = new Reach(engine);
  const counts = { nodes: 0, active: 0, buttons: 0, labels: 0 };
  const buttons: unknown[] = [];
  const labels: unknown[] = [];
  walkScene(engine, true, (node, shown) => {
    counts.nodes++;
    if (!shown) return;
    counts.active++;
    if (engine.interactable(node) !== undefined && counts.buttons++ < MAX_SCANNED)
      buttons.push(describeButton(engine, reach, node));
    const label = engine.textOf(node);
    if (label && counts.labels++ < MAX_SCANNED) labels.push({ ref: reach.refs.of(node), label });
  });
  const truncated = Math.max(counts.buttons, counts.labels) > MAX_SCANNED || undefined;
  return {
    engine: engine.name,
    version: engine.version,
    scene: engine.nameOf(sceneOf(engine)),
    counts,
    buttons,
    labels,
    truncated,
  };
}
