// The parts of Cocos Creator 2.4 and 3.x that the adapter touches. A member that only some versions have is optional.
import type { Class, Fn, Point } from '../core/engine';

export interface Vec3 extends Point {
  z: number;
}

export interface Invoker {
  _callbackTable: Record<
    string,
    { callbackInfos: ({ callback: Fn; target?: object } | null)[]; isInvoking?: boolean } | undefined
  >;
}

/** The touch listener of 2.4 and of 3.x before 3.4. */
export interface TouchListener {
  swallowTouches: boolean;
  _isPaused(): boolean;
}

export interface Box {
  width: number;
  height: number;
  anchorX: number;
  anchorY: number;
}

export interface UITransform extends Box {
  cameraPriority: number;
  hitTest?(screen: Point): boolean;
  isHit(ui: Point, listener?: TouchListener | null): boolean;
}

export interface CocosNode extends Box {
  name: string;
  active: boolean;
  activeInHierarchy: boolean;
  layer: number;
  children: CocosNode[] | null;
  parent: CocosNode | null;
  _components: Component[] | null;
  emit(type: string, ...args: unknown[]): void;
  dispatchEvent(event: object): void;

  renderScene?: { cameras: { visibility: number; worldToScreen(out: Vec3, world: Vec3): Vec3 }[] };
  scale: Point;
  worldMatrix: Record<'m00' | 'm01' | 'm02' | 'm04' | 'm05' | 'm06' | 'm12' | 'm13' | 'm14', number>;
  _uiProps?: { uiTransformComp: UITransform | null; uiComp?: { updateRenderer?(): void } | null };
  _eventProcessor?: {
    isEnabled?: boolean;
    shouldHandleEventTouch?: boolean;
    touchListener?: TouchListener | null;
    bubblingTarget?: Invoker | null;
    capturingTarget?: Invoker | null;
    bubblingTargets?: Invoker | null;
    capturingTargets?: Invoker | null;
  };

  opacity: number;
  scaleX: number;
  scaleY: number;
  _touchListener?: TouchListener | null;
  _bubblingListeners?: Invoker | null;
  _capturingListeners?: Invoker | null;
  _hitTest(design: Point, listener?: TouchListener | null): boolean;
  convertToWorldSpaceAR(local: Vec3): Vec3;
}

export interface ClickEvent {
  target: CocosNode | null;
  component: string;
  _componentId: string;
  handler: string;
  customEventData: string;
  emit(args: unknown[]): void;
}

export interface Component {
  node: CocosNode | null;
  enabled: boolean;
  start?: unknown;
  _objFlags?: number;
}

export interface Button extends Component {
  interactable: boolean;
  _pressed: boolean;
  clickEvents: (ClickEvent | null)[];
  checkEvents?: (ClickEvent | null)[];
}

export interface Timer {
  _runForever?: boolean;
}

export interface Action {
  getDuration?(): number;
}

export interface ActionTarget {
  actions: Action[] | null;
  paused?: boolean;
}

export interface Director extends Invoker {
  _loadingScene?: string;
  _nodeActivator?: object;
  _compScheduler?: object;
  root?: { frameMove(seconds: number): void };
  _actionManager?: object;
  getSystem?(id: string): { ActionManager?: object } | undefined;
  getScene(): CocosNode | null;
  getTotalFrames(): number;
  getScheduler(): object;
  on(type: string, listener: () => void): void;
  off(type: string, listener: () => void): void;
  once(type: string, listener: () => void): void;
}

export interface CC {
  ENGINE_VERSION: string;
  js: {
    getClassName(value: object): string;
    getClassByName(name: string): Class | undefined;
    getClassById?(id: string): Class | undefined;
    _getClassById(id: string): Class | undefined;
    _nameToClass?: Record<string, Class>;
    _registeredClassNames?: Record<string, Class>;
  };
  director: Director;
  game: { canvas: HTMLCanvasElement | null; frameRate: number | string; setFrameRate?(rate: number): void };
  renderer?: { render(scene: CocosNode | null, seconds: number): void };
  sys?: { isMobile?: boolean };
  view: { getViewportRect(): Point; getScaleX(): number; getScaleY(): number };
  assetManager?: { pipeline?: object; downloader?: { _totalNum?: number; _queue?: unknown[] } };
  systemEvent?: Invoker;
  internal?: { eventManager?: { isEnabled(): boolean } };
  Node: Class;
  Component: Class;
  Camera?: { findCamera?(node: CocosNode): { getWorldToScreenPoint(world: Vec3): Point } | null };
  Vec2: new (x: number, y: number) => Point;
  Vec3: new (x?: number, y?: number, z?: number) => Vec3;
  Touch: new (x: number, y: number, id: number) => object;
  Event: { EventTouch: new (touches: object[], bubbles: boolean, type: string, all: object[]) => object };
}
