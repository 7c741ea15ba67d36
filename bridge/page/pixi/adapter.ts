import type { Bag, Engine, Point, TouchMap, Undo } from '../core/engine';
import { Failure } from '../core/failure';
import { onNewField, undoAll, wrap } from '../core/plant';
import { eachFrom as eachInTree } from '../core/refs';
import { isObject } from '../core/resolve';
import { boxOf } from './aim';
import { Classes } from './classes';
import { adoptPixi, type Host, mainHost, stageOf } from './hosts';
import { Motion } from './motion';
import { MovementLog, stampedMovement } from './movement';
import { Names } from './names';
import { Presser } from './press';
import { watchPresses } from './presses';
import { type Parts, PixiTouches } from './touches';
import { isWithin, opacityOf, textOf } from './tree';
import type { Container } from './types';
import { canvasOf, changesOf, isVersion7, notifiesPassiveNodes, placementOf, tickOf } from './versions';
import { enterValue, Widgets } from './widgets';
import { devicePointer, Wiring } from './wiring';

export { adoptPixi, whenPixiBoots } from './hosts';

const NONE: never[] = [];
const POINT_PARTS = ['x', 'y'];
const RECTANGLE_PARTS = ['x', 'y', 'width', 'height'];

/**
 * The page's PixiJS game, once it has a stage. It is known through `handle` (an application,
 * a renderer or an event system), adoptPixi, whenPixiBoots, or the globals of the PixiJS devtools.
 */
export function detectPixi(handle?: unknown): Engine<Container> | null {
  const handed = adoptPixi(handle);
  const host = handed ?? mainHost();
  const stage = host && stageOf(host);
  return host && stage ? pixiEngine(host, stage) : null;
}

function valueParts(value: object): readonly string[] | undefined {
  if (!('copyTo' in value && 'x' in value)) return undefined;
  if ('contains' in value) return 'pad' in value ? RECTANGLE_PARTS : undefined;
  return 'equals' in value ? POINT_PARTS : undefined;
}

/** Changes a point in place, since a node's own points tell it when they change. */
function movePoint(present: unknown, value: unknown): boolean {
  if (!isObject(present) || !isObject(value) || valueParts(present) !== POINT_PARTS) return false;
  if (!Object.keys(value).every((key) => POINT_PARTS.includes(key))) return false;
  Object.assign(present, value);
  return true;
}

function pixiEngine(firstHost: Host, firstStage: Container): Engine<Container> {
  let host = firstHost;
  let hasBegun = false;
  const frames = { count: 0, tick: 0 };
  const classes = new Classes(firstStage, (visit) => eachFrom(engine.root(), visit));
  const names = new Names(classes);
  const wiring = new Wiring(new Widgets(classes), () => {
    const boundary = host.renderer.events?.rootBoundary;
    return boundary !== undefined && notifiesPassiveNodes(boundary);
  });
  const presser = new Presser(wiring);
  const log = isVersion7(firstStage) ? new MovementLog(stage, () => engine.frameCount()) : undefined;

  /** A game may destroy its application and make another. */
  function stage(): Container | null {
    if (!stageOf(host)) host = mainHost() ?? host;
    return stageOf(host);
  }

  function parts(): Parts {
    const [root, { events }] = [stage(), host.renderer];
    return { stage: root, events: events?.domElement ? events : undefined, classes, wiring };
  }

  function eachFrom(top: Container | null, visit: (node: Container) => void): void {
    if (top) eachInTree(engine, top, (node) => visit(node as Container));
  }

  function onJoin(listener: (joined: object) => void): Undo {
    const recent = new Set<Container>();
    const announce = (top: Container) => {
      if (!isWithin(top, stage())) return;
      eachFrom(top, (node) => {
        classes.learn(node);
        listener(node);
      });
    };
    // A node is often given its label or field just after it is added.
    const announceAgain = () => {
      const tops = [...recent];
      recent.clear();
      names.expire();
      tops.forEach(announce);
    };
    const hook = (key: string) =>
      wrap(classes.base, key, (original, parent, args) => {
        const child = original.apply(parent, args) as Container;
        // With several children, addChild calls itself for each.
        if ((key === 'addChild' && args.length > 1) || !isWithin(child, stage())) return child;
        if (recent.size === 0) queueMicrotask(announceAgain);
        recent.add(child);
        announce(child);
        return child;
      });
    return undoAll([hook('addChild'), hook('addChildAt'), () => recent.clear()]);
  }

  const engine: Engine<Container> = {
    name: 'pixi',
    // Only the init hooks are told the full version.
    version: firstHost.version ?? (isVersion7(firstStage) ? '7' : '8'),
    canvas: () => (stage() ? (host.renderer.events?.domElement ?? canvasOf(host.renderer)) : null),
    wantsFinger: () => devicePointer() === 'touch',

    root() {
      const root = stage();
      log?.keep();
      // An application has an empty stage while it loads, which is no scene yet.
      hasBegun ||= Boolean(root?.children.length);
      return hasBegun ? root : null;
    },
    children: (node) => node.children,
    parent: (node) => node.parent,
    nameOf: (node) => names.of(node),
    isActive: (node) => node.visible,
    nodeOf: (value) => (classes.isNode(value) ? value : null),
    lifeOf: (value) => (classes.isNode(value) && value.destroyed ? 'destroyed' : 'alive'),
    isOverlay: () => false,
    textOf,
    geometry(node) {
      const placement = placementOf(node);
      const [box, { x, y }] = [boxOf(node), node.toGlobal(placement.pivot)];
      const size = box && { width: box.width, height: box.height };
      return { opacity: Math.round(255 * opacityOf(node)), scale: engine.scaleOf(node), worldPos: { x, y }, size };
    },
    scaleOf(node): Point {
      const { x, y } = placementOf(node).scale;
      return { x, y };
    },

    components: () => NONE,
    className: (value) => (valueParts(value) === POINT_PARTS ? 'Point' : classes.nameOf(value)),
    findClass: (name) => classes.find(name),
    classNames: () => classes.names(),
    isEnginePrototype: (prototype) => classes.isLibraryPrototype(prototype),
    isEngineField: (owner, key) => classes.isLibraryField(owner, key),
    valueParts,
    input: (owner, key, value) =>
      (key === 'value' && enterValue(owner, value)) || (isObject(value) && movePoint((owner as Bag)[key], value)),

    interactable(node) {
      const enabled = wiring.interactable(node);
      return enabled && host.renderer.events?.features.click === true;
    },
    clicks: () => NONE,
    handlers: (node) => wiring.handlers(node),
    touchHandlers: (node) => wiring.bubblingHandlers(node),
    watchPresses: () => watchPresses(parts().events, wiring),
    pressSteps(node, at, force) {
      const { events, stage } = parts();
      return events && stage ? presser.steps(events, stage, node, at, force) : [];
    },
    isPressing(node) {
      const { events, stage } = parts();
      return events !== undefined && stage !== null && presser.isPressing(events, stage, node);
    },
    touchMap(): TouchMap<Container> {
      const now = parts();
      // The engine drops every event until then.
      if (!host.renderer.lastObjectRendered)
        throw new Failure('no-scene', 'the game has not drawn its first frame; let it run, with its tab in front');
      return new PixiTouches(now);
    },

    frameCount() {
      // Each stage counts from 0, so its count alone could go down.
      const root = stage();
      const tick = tickOf(host.renderer, root) ?? 0;
      if (tick !== frames.tick) frames.count += Math.max(1, tick - frames.tick);
      frames.tick = tick;
      return frames.count;
    },
    // The ticker cannot be reached from the renderer, so a frame begins where the last was drawn.
    onFrame: (listener) =>
      wrap(host.renderer, 'render', (original, renderer, args) => {
        const before = engine.frameCount();
        const result = original.apply(renderer, args);
        if (engine.frameCount() !== before) listener();
        return result;
      }),
    onJoin,
    // Every container's constructor begins by setting this field. Nothing tells when it ends.
    onCreate: (listener) => onNewField(classes.base, '_eventsCount', (node) => queueMicrotask(() => listener(node))),
    callsByName: () => false,
    conceal(node) {
      const { renderable } = node;
      node.renderable = false;
      return () => {
        node.renderable = renderable;
      };
    },
    watchWork: () => new Motion(stage, engine.frameCount, log ?? stampedMovement),
    assetsPending: () => 0,
    probe() {
      const { events, stage } = parts();
      return {
        scene: engine.root() !== null,
        canvas: engine.canvas()?.isConnected === true,
        events: events !== undefined,
        hitTest: typeof events?.rootBoundary.hitTest === 'function',
        listeners: isObject(stage?._events),
        frames: typeof tickOf(host.renderer, stage) === 'number',
        motion: stage !== null && Number.isInteger(changesOf(stage)),
      };
    },
  };
  return engine;
}
