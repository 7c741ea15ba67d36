import type { Bag, Engine, Fn, Point, Undo } from '../core/engine';
import { undoAll, whenSet, wrap } from '../core/plant';
import { quietly } from '../core/quiet';
import { walk } from '../core/refs';
import { Classes } from './classes';
import type { Dialect } from './dialect';
import * as fairy from './fairygui';
import { isStarting, lifeOf, onCreate, onJoin, onWipe } from './lifecycle';
import { watchPresses } from './presses';
import { allTimers, hasTimers } from './schedules';
import { Screen } from './screen';
import type { CC, CocosNode, Component, Invoker } from './types';
import { cocos2 } from './v2';
import { cocos3 } from './v3';
import { Wiring } from './wiring';
import { watchWork } from './work';

const VALUE_PARTS: Record<string, string[] | undefined> = {
  'cc.Vec2': ['x', 'y'],
  'cc.Vec3': ['x', 'y', 'z'],
  'cc.Vec4': ['x', 'y', 'z', 'w'],
  'cc.Quat': ['x', 'y', 'z', 'w'],
  'cc.Color': ['r', 'g', 'b', 'a'],
  'cc.Size': ['width', 'height'],
  'cc.Rect': ['x', 'y', 'width', 'height'],
};
const COMPONENT_FIELD = /^(node|__.*|_(name|objFlags|enabled|id|sceneGetter|super))$/;
const TEXT_CLASSES = ['cc.Label', 'cc.RichText'];
const NONE: never[] = [];

export interface Parts {
  engine: Engine<CocosNode>;
  canvas: HTMLCanvasElement;
  classes: Classes;
  dialect: Dialect;
  wiring: Wiring;
}

/** The touch map is passed in, so that a bundle without reachability can leave most of it out. */
export type TouchMapMaker = (parts: Parts) => ReturnType<Engine<CocosNode>['touchMap']>;

export function detectCocos(makeTouchMap: TouchMapMaker): Engine<CocosNode> | null {
  const { cc } = window as { cc?: Partial<CC> };
  return cc?.director?.getScene && cc.js && cc.Node && cc.Component ? cocosEngine(cc as CC, makeTouchMap) : null;
}

/** Calls back as soon as a booting engine can activate components. */
export function whenCocosBoots(ready: () => void): Undo {
  return whenSet(window, 'cc', (cc) =>
    whenSet(cc, 'director', (director) =>
      whenSet(director, '_nodeActivator', () => {
        ready();
        // On 3.x the director exists before the rest of the engine's script has run.
        queueMicrotask(ready);
        return undefined;
      }),
    ),
  );
}

function cocosEngine(cc: CC, makeTouchMap: TouchMapMaker): Engine<CocosNode> {
  const { director } = cc;
  const classes = new Classes(cc);
  const dialect = Number.parseInt(cc.ENGINE_VERSION, 10) < 3 ? cocos2(cc) : cocos3(cc, classes);
  const wiring = new Wiring(cc, classes, dialect);
  let listening: Invoker | null | undefined;
  const canvas = () => cc.game.canvas ?? document.createElement('canvas');

  function touchEvent(type: string, at: Point | null): object {
    const { x, y } = dialect.touchLocation(at ? new Screen(canvas()).fromPage(at) : { x: 0, y: 0 });
    const touch = new cc.Touch(x, y, 0);
    return Object.assign(new cc.Event.EventTouch([touch], true, type, [touch]), { type, touch, currentTouch: touch });
  }

  function allCallbacks() {
    const invokers: (Invoker | null | undefined)[] = [director, ...dialect.globalInvokers()];
    const root = director.getScene();
    if (root)
      walk(engine, root, (node) =>
        invokers.push(dialect.capturing(node as CocosNode), dialect.bubbling(node as CocosNode)),
      );
    const lists = invokers.flatMap((invoker) => Object.values(invoker?._callbackTable ?? {}));
    return lists.flatMap((list) => list?.callbackInfos ?? []).filter((info) => info !== null);
  }

  const engine: Engine<CocosNode> = {
    name: 'cocos',
    version: cc.ENGINE_VERSION,
    canvas: () => cc.game.canvas,
    wantsFinger: () => cc.sys?.isMobile === true,

    root: () => director.getScene(),
    children: (node) => node.children ?? NONE,
    parent: (node) => node.parent,
    nameOf: (node) => String(node.name ?? ''),
    isActive: (node) => node.active,
    nodeOf(value) {
      if (Object.hasOwn(value, 'constructor')) return null; // a prototype
      if (value instanceof cc.Component) return (value as Component).node;
      return value instanceof cc.Node || value === director.getScene() ? (value as CocosNode) : null;
    },
    lifeOf,
    isOverlay: ({ name }) => name === 'PROFILER_NODE' || name === 'PROFILER-NODE',
    textOf(node) {
      for (const name of TEXT_CLASSES) {
        const label = classes.on<{ string: unknown }>(node, name);
        const text = label && quietly(() => label.string);
        if (text !== undefined) return name === 'cc.Label' ? String(text) : String(text).replace(/<[^>]*>/g, '');
      }
      return undefined;
    },
    geometry(node) {
      let opacity = 255;
      for (let at: CocosNode | null = node; at?.parent; at = at.parent) opacity *= dialect.opacity(at) / 255;
      const box = dialect.box(node);
      const { x, y } = dialect.toWorld(node, { x: 0, y: 0 });
      return {
        opacity: Math.round(opacity),
        scale: dialect.scale(node),
        worldPos: { x, y },
        size: box && { width: box.width, height: box.height },
      };
    },
    scaleOf: dialect.scale,

    components: (node) => node._components ?? NONE,
    className: (value) => classes.nameOf(value),
    findClass: (name) => {
      const type = cc.js.getClassByName(name);
      return typeof type === 'function' && type.prototype ? type : undefined;
    },
    classNames: () => Object.keys(cc.js._nameToClass ?? cc.js._registeredClassNames ?? {}),
    isEnginePrototype: (prototype) => classes.isEnginePrototype(prototype),
    isEngineField(owner, key) {
      if (owner instanceof cc.Component && !classes.isEnginePrototype(Object.getPrototypeOf(owner)))
        return COMPONENT_FIELD.test(key);
      return engine.nodeOf(owner) !== null && (key.startsWith('_') || key === 'node');
    },
    valueParts: (value) => VALUE_PARTS[classes.nameOf(value)],
    input(owner, key, value) {
      const invoke = (name: string, ...args: unknown[]) => ((owner as Bag)[name] as Fn | undefined)?.apply(owner, args);
      if (key === 'string' && classes.is(owner, 'cc.EditBox')) {
        // 2.4 has the same methods without the underscore.
        const prefix = '_editBoxTextChanged' in owner ? '_editBox' : 'editBox';
        for (const phase of ['EditingDidBegan', 'TextChanged', 'EditingDidEnded'])
          invoke(prefix + phase, String(value));
        return true;
      }
      if (key !== 'progress' || !classes.is(owner, 'cc.Slider')) return false;
      (owner as Bag).progress = Math.max(0, Math.min(1, Number(value)));
      invoke('_emitSlideEvent');
      return true;
    },

    interactable: (node) => wiring.interactable(node),
    clicks: (node) => wiring.clicks(node),
    handlers: (node) => wiring.handlers(node),
    touchHandlers: (node) => wiring.touchHandlers(node),
    isPressing: (node) => wiring.isPressing(node),
    isMuted: (node) => dialect.takesTouches(node) && dialect.isMuted(node),
    isStarting,
    watchPresses() {
      const root = director.getScene();
      if (root && !listening)
        walk(engine, root, (node) => {
          if (dialect.bubbling(node as CocosNode)) listening = dialect.bubbling(node as CocosNode);
          return !listening;
        });
      return watchPresses({ classes, dialect, wiring }, listening);
    },
    pressSteps(node, at, force) {
      const fairyRoot = fairy.objectOf(node) && !dialect.takesTouches(node) && fairy.rootOf(node);
      if (fairyRoot)
        return [dialect.touch.start, dialect.touch.end].map((type) => () => {
          const undo = fairy.aimAt(fairyRoot, node);
          try {
            fairyRoot.dispatchEvent(touchEvent(type, at));
          } finally {
            undo();
          }
        });
      const button = wiring.button(node);
      const dispatch = (type: string) => () => node.dispatchEvent(touchEvent(type, at));
      // A Button that is off, or on an inactive node, ignores touches.
      const deaf = button && !wiring.stopsBubbling(node);
      const click = () => {
        if (!button || !force || !deaf) return;
        const event = Object.assign(touchEvent(dialect.touch.end, at), { target: node, currentTarget: node });
        for (const wired of button.clickEvents) wired?.emit([event]);
        node.emit('click', button);
      };
      // A handler that throws would leave the Button held down.
      const release = () => button?._pressed && Object.assign(button, { _pressed: false });
      return [dispatch(dialect.touch.start), dispatch(dialect.touch.end), click, release];
    },
    touchMap: () => makeTouchMap({ engine, canvas: canvas(), classes, dialect, wiring }),

    frameCount: () => director.getTotalFrames(),
    onFrame(listener) {
      director.on('director_before_update', listener);
      return () => director.off('director_before_update', listener);
    },
    holdFrames: (mayRun) =>
      wrap(director, 'tick' in director ? 'tick' : 'mainLoop', (original, self, args) => {
        if (mayRun()) return original.apply(self, args);
        // Else 2.4 would take the whole hold for one frame.
        return '_lastUpdate' in director && Object.assign(director, { _lastUpdate: performance.now() });
      }),
    redraw: () => (director.root ? director.root.frameMove(0) : cc.renderer?.render(director.getScene(), 0)),
    onJoin: (listener) => onJoin(cc, engine, listener),
    onCreate: (listener) => onCreate(cc, engine, listener),
    onWipe: (listener) => onWipe(cc, listener),
    callsByName(key, method) {
      if (key !== 'update' && key !== 'lateUpdate') return false;
      return (
        !allCallbacks().some(({ callback }) => callback === method) &&
        !allTimers(cc).some(([timer]) => Object.values(timer).includes(method))
      );
    },
    conceal(node) {
      const nodes = [node];
      walk(engine, node, (child) => nodes.push(child as CocosNode));
      return undoAll(nodes.map(dialect.conceal));
    },
    watchWork: (caused, proceed, resume) => watchWork(cc, caused, proceed, resume),
    assetsPending() {
      const downloader = cc.assetManager?.downloader;
      return (downloader?._totalNum ?? 0) + (downloader?._queue?.length ?? 0) + (director._loadingScene ? 1 : 0);
    },
    probe() {
      const root = director.getScene();
      const node = root?.children?.[0];
      return {
        scene: Boolean(root),
        canvas: Boolean(cc.game.canvas),
        classRegistry: engine.classNames().length > 0,
        button: Boolean(classes.get('cc.Button')),
        label: Boolean(classes.get('cc.Label')),
        components: Array.isArray(node?._components),
        listeners: Boolean(node && ('_eventProcessor' in node || '_bubblingListeners' in node)),
        touchEvents: Boolean(cc.Event?.EventTouch && cc.Touch),
        cameras: Boolean(root?.renderScene?.cameras.length || cc.Camera?.findCamera),
        activation: Boolean(director._nodeActivator && 'activateComp' in director._nodeActivator),
        scheduler: hasTimers(cc),
      };
    },
  };
  return engine;
}
