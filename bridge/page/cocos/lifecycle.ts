// Where nodes and components are made, put into the scene and destroyed.
import type { Engine, Undo } from '../core/engine';
import { undoAll, whenSet, wrap } from '../core/plant';
import { eachFrom } from '../core/refs';
import { lookUp } from '../core/resolve';
import type { CC, CocosNode, Component } from './types';

type Listener = (value: object) => void;

/** Bits of `_objFlags`. */
const DESTROYED = 1 << 0;
const TO_DESTROY = 1 << 2;
const DESTROYING = 1 << 7;

export function lifeOf(value: object): ReturnType<Engine['lifeOf']> {
  const flags = (value as { _objFlags?: number })._objFlags ?? 0;
  if (flags & DESTROYED) return 'destroyed';
  return flags & (TO_DESTROY | DESTROYING) ? 'dying' : 'alive';
}

/** Wraps a method of nodes in the base class that declares it. */
function wrapNodeMethod(cc: CC, key: string, around: Parameters<typeof wrap>[2]): Undo {
  return wrap(lookUp(cc.Node.prototype, key)?.holder ?? {}, key, around);
}

export function onJoin(cc: CC, engine: Engine, listener: Listener): Undo {
  const isInScene = (node: CocosNode): boolean => (node.parent ? isInScene(node.parent) : node === engine.root());
  // A node that is inactive, has no components or only moves activates nothing.
  const afterMove = (key: string) =>
    wrapNodeMethod(cc, key, (original, node, args) => {
      const result = original.apply(node, args);
      if (isInScene(node as CocosNode)) eachFrom(engine, node as CocosNode, listener);
      return result;
    });
  return undoAll([
    afterMove('setParent'),
    afterMove('setSiblingIndex'),
    whenSet(cc.director, '_nodeActivator', (activator) =>
      wrap(activator, 'activateComp', (original, self, args) => {
        listener(args[0] as object);
        return original.apply(self, args);
      }),
    ),
  ]);
}

export function onCreate(cc: CC, engine: Engine, listener: Listener): Undo {
  const passOn = (key: string) =>
    wrapNodeMethod(cc, key, (original, node, args) => {
      const component = original.apply(node, args);
      if (component) listener(component);
      return component;
    });
  return undoAll([
    passOn('addComponent'),
    // An instance from a pool that no search has found shows itself here.
    passOn('getComponent'),
    // The last step of instantiate, for a node and for a prefab.
    wrapNodeMethod(cc, '_instantiate', (original, template, args) => {
      const clone = original.apply(template, args) as CocosNode;
      eachFrom(engine, clone, (node) => {
        for (const created of [node, ...engine.components(node)]) listener(created);
      });
      return clone;
    }),
  ]);
}

export const onWipe = (cc: CC, listener: Listener): Undo =>
  wrapNodeMethod(cc, '_destruct', (original, self, args) => {
    listener(self as object);
    return original.apply(self, args);
  });

const IS_ON_ENABLE_CALLED = 1 << 11;
const IS_START_CALLED = 1 << 16;

export const awaitsStart = ({ start, _objFlags: flags = 0 }: Component): boolean =>
  typeof start === 'function' && !(flags & IS_START_CALLED);

export function isStarting(node: CocosNode): boolean {
  const waits = (component: Component) => awaitsStart(component) && (component._objFlags ?? 0) & IS_ON_ENABLE_CALLED;
  for (let at: CocosNode | null = node; at; at = at.parent) if (at._components?.some(waits)) return true;
  return false;
}
