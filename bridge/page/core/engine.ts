// What the engine-blind core needs from an engine. Each adapter narrows SceneNode to its own type.

export type SceneNode = object;
export type Fn = (this: unknown, ...args: unknown[]) => unknown;
export type Class = abstract new (...args: never[]) => object;
export type Bag = Record<PropertyKey, unknown>;
export type Undo = () => void;

/** CSS pixels in the viewport of the game's frame. */
export interface Point {
  x: number;
  y: number;
}

export type Drove = 'clickEvent' | 'click' | 'touch' | 'pointer';

/** A function of the game's that an event on a node calls. */
export interface Handler {
  /** The engine's name for the event, or 'clickEvent' for one wired in the editor. */
  type: string;
  fn: Fn;
  /** What `this` is in the call, where the engine knows. */
  self?: object;
  /** Set if pressing the node runs it. */
  drives?: Drove;
}

/** A click wired in the editor. It may name a target, component or method that is gone. */
export interface EditorClick<N> {
  target: N | null;
  component: string;
  handler: string;
  data: string;
}

export interface Geometry {
  /** From 0 to 255, with the parents' opacity applied. */
  opacity: number;
  scale: Point;
  worldPos: Point;
  size: { width: number; height: number } | null;
}

export interface Verdict<N> {
  reachable: boolean | 'unsure';
  blockedBy?: N;
  why?: string;
}

/** Answers where touches land. It may cache, so it serves one operation only. */
export interface TouchMap<N> {
  /** A point of the node's box, by fractions of its width and height; null if no camera shows the node. */
  pointAt(node: N, across: number, down: number): Point | null;
  /** Whether the engine's dispatch gives a touch at that point to the node. */
  verdict(node: N, at: Point): Verdict<N>;
  /** The node that a touch at that point goes to first. */
  receiver(at: Point): N | undefined;
  /** Whether the node draws something solid over that point. */
  covers(node: N, at: Point): boolean;
}

/** Notes what a press runs, until it is stopped. */
export interface PressWatch<N> {
  /** A global handler has no node. */
  ran: { node?: N; handler: Handler }[];
  /** The node that the touch was given to. */
  taker?: N;
  stop(): void;
}

/** Runs the game's code as part of an action. */
export type Within = (run: () => unknown) => unknown;

/** Follows the work that an action starts in the engine. */
export interface WorkWatch {
  /** Things under way that will end: timers, tweens, loads. Each maps to the milliseconds it may be waited for. */
  running(): Map<unknown, number>;
  /** Has each run of one of those go through `within`, until stop. */
  follow?(work: unknown, within: Within): void;
  stop(): void;
}

export interface Engine<N extends SceneNode = SceneNode> {
  readonly name: string;
  readonly version: string;
  /** The one that shows a node. Without a node it is the main one, from whose corner points are counted. */
  canvas(node?: N): HTMLCanvasElement | null;
  /** For an engine that may have several. */
  canvases?(): HTMLCanvasElement[];
  /** Whether a canvas has come whose application must be searched for from outside. It is true once for each. */
  reportNewCanvas?(): boolean;
  /** Whether the game listens for touches and not for the mouse. */
  wantsFinger(): boolean;

  root(): N | null;
  children(node: N): readonly N[];
  parent(node: N): N | null;
  nameOf(node: N): string;
  /** The node's own switch, whatever its parents' say. */
  isActive(node: N): boolean;
  /** The node itself, or the node that a component is on. */
  nodeOf(value: object): N | null;
  /** Of a node or component. A dying one is still there, and will be destroyed when the frame ends. */
  lifeOf(value: object): 'alive' | 'dying' | 'destroyed';
  /** The engine's own overlays, which no action is responsible for. */
  isOverlay(node: N): boolean;
  textOf(node: N): string | undefined;
  geometry(node: N): Geometry;
  scaleOf(node: N): Point;

  components(node: N): readonly object[];
  /** The registered name of an object's class, or '' if it has none. */
  className(value: object): string;
  findClass(name: string): Class | undefined;
  classNames(): string[];
  /** Whether a prototype's members are the engine's and not the game's. */
  isEnginePrototype(prototype: object): boolean;
  /** Whether an own field is the engine's bookkeeping. */
  isEngineField(owner: object, key: string): boolean;
  /** The parts of a vector, colour or the like; undefined for any other object. */
  valueParts(value: object): readonly string[] | undefined;
  /** Assigns as a player's input would. It returns false where plain assignment is all there is to do. */
  input(owner: object, key: PropertyKey, value: unknown): boolean;

  /** Undefined for a node that cannot be pressed; else whether it is enabled. */
  interactable(node: N): boolean | undefined;
  clicks(node: N): EditorClick<N>[];
  handlers(node: N): Handler[];
  /** The game's handlers that a real touch on the node runs: its own, its parents' and the global ones. */
  touchHandlers(node: N | undefined): Handler[];
  /** The steps of a press, in order. Each runs even if the one before threw. */
  pressSteps(node: N, at: Point | null, force: boolean): (() => void)[];
  watchPresses(): PressWatch<N>;
  /** Whether the game has switched the node's touches off, although it listens. */
  isMuted?(node: N): boolean;
  /** Whether the node or a parent has code yet to run before it is ready, as a component's start. */
  isStarting?(node: N): boolean;
  /** Whether the engine is delivering a press to the node right now. */
  isPressing(node: N): boolean;
  touchMap(): TouchMap<N>;

  frameCount(): number;
  /** Calls back before each frame's game code. */
  onFrame(listener: () => void): Undo;
  /** Lets the game run a frame only when `mayRun` says so. */
  holdFrames(mayRun: () => boolean): Undo;
  /** Draws the scene as it is, without updating the game. */
  redraw(): void;
  /** Calls back with each component or node that joins the scene, before its own code runs. */
  onJoin(listener: (joined: object) => void): Undo;
  /** Calls back with each new component or node, as soon as it is known to be constructed. Old ones may come too. */
  onCreate(listener: (created: object) => void): Undo;
  /** Calls back before the engine clears the fields of a destroyed component or node. */
  onWipe?(listener: (destroyed: object) => void): Undo;
  /** Whether the engine calls this method by name each frame, and holds no reference to it. */
  callsByName(key: PropertyKey, method: Fn): boolean;
  /** Keeps a node and its children from being drawn, without running the game's code. */
  conceal?(node: N): Undo;
  /** `caused` tells whether the code running now descends from the action. `resume` runs what the engine put off for it. */
  watchWork(caused: () => boolean, proceed: () => void, resume: Within): WorkWatch;
  /** How many assets are being loaded. */
  assetsPending(): number;
  /** Which of the internals that the adapter relies on are there. */
  probe(): Record<string, boolean>;
}
