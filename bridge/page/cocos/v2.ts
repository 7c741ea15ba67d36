import { toDesign } from './classes';
import type { Dialect } from './dialect';
import type { CC } from './types';

export function cocos2(cc: CC): Dialect {
  return {
    touch: { start: 'touchstart', move: 'touchmove', end: 'touchend', cancel: 'touchcancel' },
    bubbling: (node) => node._bubblingListeners,
    capturing: (node) => node._capturingListeners,
    globalInvokers: () => (cc.systemEvent ? [cc.systemEvent] : []),
    takesTouches: (node) => Boolean(node._touchListener),
    isMuted: (node) => node._touchListener?._isPaused() === true || cc.internal?.eventManager?.isEnabled() === false,
    swallowsTouches: (node) => node._touchListener?.swallowTouches !== false,
    touchPriority: () => 0,
    hitTest(node, screen) {
      const { x, y } = toDesign(cc, screen);
      return node._hitTest(new cc.Vec2(x, y), node._touchListener);
    },
    touchLocation: (screen) => toDesign(cc, screen),
    box: (node) => node,
    opacity: (node) => node.opacity,
    conceal(node) {
      const { opacity } = node;
      node.opacity = 0;
      return () => node.opacity === 0 && Object.assign(node, { opacity });
    },
    scale: (node) => ({ x: node.scaleX, y: node.scaleY }),
    toWorld: (node, { x, y }) => node.convertToWorldSpaceAR(new cc.Vec3(x, y, 0)),
    toScreen(node, world) {
      // Without a camera, the engine hit-tests in world space.
      const { x, y } = cc.Camera?.findCamera?.(node)?.getWorldToScreenPoint(world) ?? world;
      const origin = cc.view.getViewportRect();
      return [{ x: x * cc.view.getScaleX() + origin.x, y: y * cc.view.getScaleY() + origin.y }];
    },
  };
}
