// The parts of PixiJS 7 and 8 and of @pixi/ui that the adapter reads. Minifiers leave these names alone.
import type { Bag, Fn, Point } from '../core/engine';

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Matrix {
  apply(point: Point): Point;
  applyInverse(point: Point): Point;
  appendFrom(first: Matrix, second: Matrix): void;
  copyFrom(other: Matrix): void;
}

export interface RenderGroup {
  root: Container;
  updateTick: number;
  worldTransform: Matrix;
}

export interface Placement {
  position: Point;
  scale: Point;
  pivot: Point;
  rotation: number;
}

export interface Transform extends Placement {
  _localID: number;
  updateTransform(parent: Transform): void;
}

export interface EmitterEntry {
  fn: Fn;
  context?: object;
}

export interface Texture {
  label?: string;
  source?: { label?: string };
  textureCacheIds?: string[];
}

export interface HitArea extends Partial<Box> {
  type?: unknown;
  points?: number[];
  contains(x: number, y: number): boolean;
  getBounds?(): Box;
}

export interface Container extends Bag {
  label?: string | null;
  parent: Container | null;
  children: Container[];
  destroyed: boolean;
  visible: boolean;
  renderable: boolean;
  measurable: boolean;
  includeInBuild: boolean;
  alpha: number;
  rotation: number;
  renderPipeId?: string;
  texture?: Texture;
  textures?: unknown;
  _position: Point;
  _scale: Point;
  _pivot: Point;

  didChange: boolean;
  /** The tick of its render group at which its transform, or an ancestor's, last changed. */
  updateTick: number;
  /** How many times its own transform or colour has changed. */
  _didContainerChangeTick?: number;
  _didChangeId: number;
  renderGroup: RenderGroup | null;
  parentRenderGroup?: RenderGroup | null;
  localTransform: Matrix;
  relativeGroupTransform: Matrix;
  worldTransform: Matrix;
  updateLocalTransform(): void;
  bounds?: Record<'minX' | 'minY' | 'maxX' | 'maxY', number>;
  getLocalBounds(): Box;
  toGlobal(point: Point): Point;

  // PixiJS 7 only. A destroyed node has no transform.
  transform?: Transform | null;
  _tempDisplayObjectParent: { transform: Transform };
  _mask?: (Container & { maskObject?: Container | null }) | null;

  _events: Record<string, EmitterEntry | EmitterEntry[] | undefined>;
  _eventsCount: number;
  eventMode?: string;
  interactiveChildren?: boolean;
  hitArea?: HitArea | null;
  effects?: { mask?: Container; containsPoint?(point: Point, test: Boundary['hitTestFn']): boolean }[] | null;
  containsPoint?(point: Point): boolean;
}

export interface Boundary {
  rootTarget: Container | null;
  mappingState: { trackingData: Record<number, { pressTargetsByButton: Record<number, Container[]> } | undefined> };
  hitTest(x: number, y: number): Container | null | undefined;
  hitTestFn(node: Container, point: Point): boolean;
  hitPruneFn(node: Container, point: Point): boolean;
  notifyTarget: Fn;
  _interactivePrune(node: Container): boolean;
}

export interface EventSystem {
  renderer: Renderer | null;
  domElement: HTMLCanvasElement | null;
  rootBoundary: Boundary;
  features: { click: boolean };
  mapPositionToPoint(into: Point, clientX: number, clientY: number): void;
}

export interface Renderer {
  /** Null once destroyed, and absent before PixiJS 8. */
  renderPipes?: object | null;
  canvas?: HTMLCanvasElement;
  /** The canvas, in PixiJS 7. */
  view: HTMLCanvasElement;
  textureGC?: { count: number };
  /** Absent from a custom build without events. */
  events?: EventSystem | null;
  lastObjectRendered?: Container;
  render(stage: Container): void;
}

export interface Application {
  renderer: Renderer | null;
  stage: Container | null;
}

export interface SignalLink {
  callback?: Fn | null;
  enabled: boolean;
  next?: SignalLink;
}

/** @pixi/ui has an array of links of its own, or the ring of typed-signals in older releases. */
export interface Signal {
  links?: SignalLink[];
  head?: SignalLink;
  emit(...args: unknown[]): void;
}
