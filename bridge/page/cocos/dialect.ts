import type { Point, Undo } from '../core/engine';
import type { Box, CocosNode, Invoker, Vec3 } from './types';

/** Where Cocos 2.4 and 3.x differ. "Screen" is canvas pixels from the bottom left. */
export interface Dialect {
  readonly touch: Record<'start' | 'move' | 'end' | 'cancel', string>;
  bubbling(node: CocosNode): Invoker | null | undefined;
  capturing(node: CocosNode): Invoker | null | undefined;
  /** Where the game's global touch and key listeners are. */
  globalInvokers(): Invoker[];
  takesTouches(node: CocosNode): boolean;
  /** Whether pauseSystemEvents, or a switch for the whole game, keeps touches from a shown node that listens. */
  isMuted(node: CocosNode): boolean;
  swallowsTouches(node: CocosNode): boolean;
  /** Nodes of a higher priority get touches first, whatever their place in the tree. */
  touchPriority(node: CocosNode): number;
  hitTest(node: CocosNode, screen: Point): boolean;
  /** A screen point as a Touch holds it. */
  touchLocation(screen: Point): Point;
  box(node: CocosNode): Box | null;
  /** The node's own, from 0 to 255. */
  opacity(node: CocosNode): number;
  conceal(node: CocosNode): Undo;
  scale(node: CocosNode): Point;
  toWorld(node: CocosNode, local: Point): Vec3;
  /** Where each camera that sees the node puts a world point. */
  toScreen(node: CocosNode, world: Vec3): Point[];
}
