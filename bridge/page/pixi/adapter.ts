import type { Bag, Engine, Point, TouchMap, Undo } from '../core/engine';
import { Failure } from '../core/failure';
import { onNewField, undoAll, wrap } from '../core/plant';
import { eachFrom as eachInTree } from '../core/refs';
import { isObject } from '../core/resolve';
import { boxOf } from './aim';
import { Apps } from './apps';
import { CanvasTouches } from './canvases';
import { Classes } from './classes';
import { holdFrames, redraw } from './frames';
import { elementOf, type Host, mainHost, reportNewCanvas, stageOf } from './hosts';
import { Motion } from './motion';
import { MovementLog, stampedMovement } from './movement';
import { Names } from './names';
import { Presser } from './press';
import { watchPresses } from './presses';
import { type Parts, PixiTouches } from './touches';
import { opacityOf, textOf } from './tree';
import type { Container } from './types';
import { changesOf, isVersion7, notifiesPassiveNodes, placementOf, tickOf } from './versions';
import { enterValue, Widgets } from './widgets';
import { devicePointer, Wiring } from './wiring';

export { adoptPixi, whenPixiBoots } from './hosts';

const NONE: never[] = [];
const POINT_PARTS = ['x', 'y'];
const RECTANGLE_PARTS = ['x', 'y', 'width', 'height'];

/** The page's PixiJS game, once it has a stage. It is known through adoptPixi, whenPixiBoots, or the globals of the PixiJS devtools. */
export function detectPixi(): Engine<Container> | null {
  const host = mainHost();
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
  const frames = { count: 0, tick: 0 };
  const classes = new Classes((visit) => eachFrom(engine.root(), visit));
  /** What is to be planted on the containers of a copy of PixiJS that is yet to come. */
  const planters = new Set<() => void>();
  const apps = new Apps(firstHost, (host, stage) => {
    classes.meet(stage);
    if (isVersion7(stage)) logOf(host);
    for (const plant of planters) plant();
  });
  const names = new Names(classes);
  const wiring = new Wiring(new Widgets(classes), (node) => {
    const boundary = apps.of(node).renderer.events?.rootBoundary;
    return boundary !== undefined && notifiesPassiveNodes(boundary);
  });
  const presser = new Presser(wiring);
  const logs = new Map<Host, MovementLog>();

  function logOf(host: Host): MovementLog {
    const stage = () => stageOf(host);
    const log = logs.get(host) ?? new MovementLog(stage, () => tickOf(host.renderer, stage()) ?? 0);
    logs.set(host, log);
    return log;
  }

  function parts(host: Host): Parts {
    const { events } = host.renderer;
    return { stage: stageOf(host), events: events?.domElement ? events : undefined, classes, wiring };
  }

  function onEachBase(plantOn: (base: object) => Undo): Undo {
    const undos = new Map<object, Undo>();
    const plant = () => {
      for (const base of classes.bases.keys()) if (!undos.has(base)) undos.set(base, plantOn(base));
    };
    plant();
    planters.add(plant);
    return () => {
      planters.delete(plant);
      for (const undo of undos.values()) undo();
    };
  }

  function eachFrom(top: Container | null, visit: (node: Container) => void): void {
    if (top) eachInTree(engine, top, (node) => visit(node as Container));
  }

  function onJoin(listener: (joined: object) => void): Undo {
    const recent = new Set<Container>();
    const announce = (top: Container) => {
      if (!apps.holds(top)) return;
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
      onEachBase((base) =>
        wrap(base, key, (original, parent, args) => {
          const child = original.apply(parent, args) as Container;
          // With several children, addChild calls itself for each.
          if ((key === 'addChild' && args.length > 1) || !apps.holds(child)) return child;
          if (recent.size === 0) queueMicrotask(announceAgain);
          recent.add(child);
          announce(child);
          return child;
        }),
      );
    return undoAll([hook('addChild'), hook('addChildAt'), apps.watchForNew(), () => recent.clear()]);
  }

  const engine: Engine<Container> = {
    name: 'pixi',
    // Only the init hooks are told the full version.
    version: firstHost.version ?? (isVersion7(firstStage) ? '7' : '8'),
    canvas(node) {
      const host = node ? apps.of(node) : apps.main();
      return stageOf(host) && elementOf(host);
    },
    canvases: () => apps.all().filter(stageOf).map(elementOf),
    reportNewCanvas,
    wantsFinger: () => devicePointer() === 'touch',

    root() {
      const root = apps.root();
      for (const [host, log] of logs) {
        if (stageOf(host) || host === apps.main()) log.keep();
        else logs.delete(host);
      }
      return root;
    },
    children: (node) => apps.children(node),
    parent: (node) => apps.parent(node),
    nameOf: (node) => apps.nameOf(node) ?? names.of(node),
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
      return enabled && apps.of(node).renderer.events?.features.click === true;
    },
    clicks: () => NONE,
    handlers: (node) => wiring.handlers(node),
    touchHandlers: (node) => wiring.bubblingHandlers(node),
    watchPresses: () =>
      watchPresses(
        apps.all().flatMap((host) => parts(host).events ?? []),
        wiring,
      ),
    pressSteps(node, at, force) {
      const { events, stage } = parts(apps.of(node));
      return events && stage ? presser.steps(events, stage, node, at, force) : [];
    },
    isPressing(node) {
      const { events, stage } = parts(apps.of(node));
      return events !== undefined && stage !== null && presser.isPressing(events, stage, node);
    },
    touchMap(): TouchMap<Container> {
      // The engine drops every event until then.
      if (!apps.main().renderer.lastObjectRendered)
        throw new Failure('no-scene', 'the game has not drawn its first frame; let it run, with its tab in front');
      const mapOf = (host: Host) => new PixiTouches(parts(host));
      return apps.all().length > 1 ? new CanvasTouches(apps, mapOf) : mapOf(apps.main());
    },

    frameCount() {
      // Each stage counts from 0, so its count alone could go down.
      const host = apps.main();
      const tick = tickOf(host.renderer, stageOf(host)) ?? 0;
      if (tick !== frames.tick) frames.count += Math.max(1, tick - frames.tick);
      frames.tick = tick;
      return frames.count;
    },
    // The ticker cannot be reached from the renderer, so a frame begins where the last was drawn.
    onFrame: (listener) =>
      wrap(apps.main().renderer, 'render', (original, renderer, args) => {
        const before = engine.frameCount();
        const result = original.apply(renderer, args);
        if (engine.frameCount() !== before) listener();
        return result;
      }),
    holdFrames,
    redraw: () => apps.all().forEach(redraw),
    onJoin,
    // Every container's constructor begins by setting this field. Nothing tells when it ends.
    onCreate: (listener) =>
      onEachBase((base) => onNewField(base, '_eventsCount', (node) => queueMicrotask(() => listener(node)))),
    callsByName: () => false,
    conceal(node) {
      const { renderable } = node;
      node.renderable = false;
      return () => {
        node.renderable = renderable;
      };
    },
    watchWork() {
      const movementOn = (stage: Container) => (isVersion7(stage) ? logOf(apps.of(stage)) : stampedMovement);
      return new Motion(() => apps.stages(), engine.frameCount, movementOn, apps.watchForNew());
    },
    assetsPending: () => 0,
    probe() {
      const host = apps.main();
      const { events, stage } = parts(host);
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
  apps.all(); // its classes are known from here on
  return engine;
}
