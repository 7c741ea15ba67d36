import { type Classes, toDesign } from './classes';
import type { Dialect } from './dialect';
import type { CC, Invoker } from './types';

interface Loader {
  resolve(name: string): string;
  get(id: string): { input?: object } | undefined;
}

/** `input` is on the engine's module, and not on window.cc. The name of its listeners' field may be mangled. */
function inputInvoker(): Invoker | undefined {
  try {
    const loader = (window as { System?: Loader }).System;
    return Object.values(loader?.get(loader.resolve('cc'))?.input ?? {}).find((field) => field?._callbackTable);
  } catch {
    return undefined; // the page has a loader of its own, which knows no such module
  }
}

export function cocos3(cc: CC, classes: Classes): Dialect {
  return {
    touch: { start: 'touch-start', move: 'touch-move', end: 'touch-end', cancel: 'touch-cancel' },
    bubbling: ({ _eventProcessor: events }) => events?.bubblingTarget ?? events?.bubblingTargets,
    capturing: ({ _eventProcessor: events }) => events?.capturingTarget ?? events?.capturingTargets,
    globalInvokers() {
      const input = inputInvoker();
      return [...(cc.systemEvent ? [cc.systemEvent] : []), ...(input ? [input] : [])];
    },
    takesTouches: ({ _eventProcessor: events }) => events?.shouldHandleEventTouch ?? Boolean(events?.touchListener),
    isMuted: ({ _eventProcessor: events }) =>
      events?.isEnabled === false || events?.touchListener?._isPaused() === true,
    swallowsTouches: (node) => node._eventProcessor?.touchListener?.swallowTouches !== false,
    touchPriority: (node) => node._uiProps?.uiTransformComp?.cameraPriority ?? 0,
    hitTest(node, screen) {
      const transform = node._uiProps?.uiTransformComp;
      if (!transform) return false;
      if (transform.hitTest) return transform.hitTest(new cc.Vec2(screen.x, screen.y));
      const { x, y } = toDesign(cc, screen);
      return transform.isHit(new cc.Vec2(x, y), node._eventProcessor?.touchListener);
    },
    touchLocation: (screen) => screen,
    box: (node) => node._uiProps?.uiTransformComp ?? null,
    opacity: (node) => classes.on<{ opacity: number }>(node, 'cc.UIOpacity')?.opacity ?? 255,
    conceal(node) {
      const { layer } = node;
      const moveTo = (next: number) => {
        node.layer = next;
        if (node.activeInHierarchy) node._uiProps?.uiComp?.updateRenderer?.(); // else only the next frame would show it
      };
      moveTo(0); // which no camera sees
      return () => moveTo(layer);
    },
    scale: ({ scale }) => ({ x: scale.x, y: scale.y }),
    toWorld({ worldMatrix: m }, { x, y }) {
      return new cc.Vec3(m.m00 * x + m.m04 * y + m.m12, m.m01 * x + m.m05 * y + m.m13, m.m02 * x + m.m06 * y + m.m14);
    },
    toScreen(node, world) {
      const cameras = cc.director.getScene()?.renderScene?.cameras ?? [];
      return cameras
        .filter((camera) => camera.visibility & node.layer)
        .map((camera) => camera.worldToScreen(new cc.Vec3(), world));
    },
  };
}
