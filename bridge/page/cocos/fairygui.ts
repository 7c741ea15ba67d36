// FairyGUI takes every touch at its root node, and hands it out by a hit test and events of its own.
import type { Bag, Point, Undo } from '../core/engine';
import { wrap } from '../core/plant';
import { methodKey } from '../core/source';
import type { CocosNode } from './types';
import type { Listener } from './wiring';

interface GObject {
  node: CocosNode;
  parent: GObject | null;
  width: number;
  height: number;
  touchable: boolean;
  hitTest(global: Point): GObject | null;
  localToGlobal(x: number, y: number): Point;
}

export const CLICK = 'fui_click';
export const TOUCHES = ['fui_touch_begin', 'fui_touch_end'];
/** What a click leads to on a check box and on the list that holds an item. */
export const FOLLOWS_CLICK = ['fui_status_changed', 'fui_click_item'];

/** The library's own listeners. Minifiers leave the names of methods alone. */
const LIBRARY_METHOD =
  /^(__\w+|handleAnchorChanged|on[A-Z]\w+_\d|onRollO(ver|ut)|onClickItem|on(Bar|Grip)Touch\w+|onTouch(Begin|Move|End))$/;

export const objectOf = (node: CocosNode | null): GObject | undefined =>
  (node as Bag | null)?.$gobj as GObject | undefined;

export const isRoot = (node: CocosNode): boolean => 'inputProcessor' in (objectOf(node) ?? {});

export const isButton = (node: CocosNode): boolean => 'fireClick' in (objectOf(node) ?? {});

export function rootOf(node: CocosNode): CocosNode | undefined {
  for (let at: CocosNode | null = node; at; at = at.parent) if (isRoot(at)) return at;
  return undefined;
}

export function isLibrarys({ fn, self, type }: Listener): boolean {
  if (!self) return false;
  if ('simulateClick' in self) return true;
  return (
    ('_partner' in self || '_owner' in self) &&
    /^(fui_|anchor-changed)/.test(type) &&
    LIBRARY_METHOD.test(methodKey(self, fn) ?? '')
  );
}

/** The list that a node is an item of. */
export function listOf(node: CocosNode): CocosNode | undefined {
  const parent = objectOf(node)?.parent;
  return parent && 'addItemFromPool' in parent ? parent.node : undefined;
}

/** The node that the library gives a touch to, at fractions of the root's width and height. At the root itself it lets the touch through. */
export function targetAt(rootNode: CocosNode, across: number, down: number): CocosNode | undefined {
  const root = objectOf(rootNode);
  const target = root?.hitTest(root.localToGlobal(across * root.width, down * root.height));
  return target && target !== root ? target.node : undefined;
}

/** Has every touch go to a node, whatever lies over it. */
export const aimAt = (root: CocosNode, node: CocosNode): Undo =>
  wrap(objectOf(root) ?? {}, 'hitTest', () => objectOf(node));
