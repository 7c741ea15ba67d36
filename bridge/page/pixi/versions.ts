// What PixiJS 7, the first releases of 8 and the later ones keep in different places. Each is told by its shape.
import type { Point } from '../core/engine';
import type { Boundary, Box, Container, Placement, Renderer, RenderGroup } from './types';

export const isVersion7 = (node: Container): boolean => node.displayObjectUpdateTransform !== undefined;

/** False once it is destroyed, and for a release before 7.2, which has no event modes. */
export const isUsable = (renderer: Renderer): boolean =>
  Boolean(renderer.renderPipes || (renderer.textureGC && renderer.events?.features && renderer.events.renderer));

export const canvasOf = (renderer: Renderer): HTMLCanvasElement => renderer.canvas ?? renderer.view;

/** It changes with each frame that is drawn, and may start again from 0. */
export const tickOf = (renderer: Renderer, stage: Container | null): number | undefined =>
  renderer.renderPipes ? stage?.renderGroup?.updateTick : renderer.textureGC?.count;

/** In 7, `label` is free for the game's own use. */
export function labelOf(node: Container): string | null | undefined {
  if (!isVersion7(node)) return node.label;
  return typeof node.name === 'string' ? node.name : undefined;
}

/** The classes of 7, subclasses first, each with a member of its own and the name that 8 draws it under. */
const PIPES = /* @__PURE__ */ Object.entries({
  drawLetterSpacing: 'text',
  sanitiseText: 'htmlText',
  maxLineHeight: 'bitmapText',
  clampMargin: 'tilingSprite',
  calculateTrimmedVertices: 'sprite',
  finishPoly: 'graphics',
  updateHorizontalVertices: 'nineSlicePlane',
  _renderToBatch: 'mesh',
  _batchSize: 'particle',
});
const pipes = new WeakMap<object, string | undefined>();

/** What kind of thing a node draws; undefined for a plain container. */
export function pipeOf(node: Container): string | undefined {
  if (!isVersion7(node)) return node.renderPipeId;
  const prototype = Object.getPrototypeOf(node);
  if (!pipes.has(prototype)) pipes.set(prototype, PIPES.find(([member]) => member in node)?.[1]);
  return pipes.get(prototype);
}

const ORIGIN = { x: 0, y: 0 };
const NOWHERE: Placement = { position: ORIGIN, scale: ORIGIN, pivot: ORIGIN, rotation: 0 };

/** In 8 the public accessors would give a node points of its own. */
export function placementOf(node: Container): Placement {
  if (isVersion7(node)) return node.transform ?? NOWHERE;
  return { position: node._position, scale: node._scale, pivot: node._pivot, rotation: node.rotation };
}

/** How many times its own transform has changed. Early releases of 8 count that in the low bits of a shared number. */
export const changesOf = (node: Container): number =>
  isVersion7(node) ? (node.transform?._localID ?? 0) : (node._didContainerChangeTick ?? node._didChangeId & 0xfff);

/** In 8.0, `renderGroup` is set on the members of a group as well as on its root. */
export const ownGroupOf = (node: Container): RenderGroup | null =>
  node.renderGroup?.root === node ? node.renderGroup : null;

export const groupAbove = (node: Container): RenderGroup | null =>
  node.parentRenderGroup === undefined ? (node.parent?.renderGroup ?? null) : node.parentRenderGroup;

export const isMask = (node: Container): boolean => (isVersion7(node) ? node.isMask === true : !node.includeInBuild);

/** Whether the node's own drawing holds a point of the stage. */
export const drawsAt = (node: Container, point: Point): boolean =>
  node.containsPoint?.(isVersion7(node) ? point : node.worldTransform.applyInverse(point)) === true;

/** Holds the node's own drawing, in its own coordinates. Undefined where 7 would mix its children in. */
export function drawnBounds(node: Container): Box | undefined {
  if (isVersion7(node)) return node.children.length === 0 ? node.getLocalBounds() : undefined;
  const { bounds } = node;
  return (
    bounds && { x: bounds.minX, y: bounds.minY, width: bounds.maxX - bounds.minX, height: bounds.maxY - bounds.minY }
  );
}

/** In 7, rectangles and polygons have no getBounds. */
export function hitAreaBounds({ hitArea }: Container): Box | undefined {
  if (!hitArea || hitArea.getBounds) return hitArea?.getBounds?.();
  if (typeof hitArea.type !== 'number') return undefined; // a shape of the game's own
  if (!hitArea.points) return hitArea as Box;
  const along = (axis: number) => hitArea.points?.filter((_, i) => i % 2 === axis) ?? [];
  const [x, y] = [Math.min(...along(0)), Math.min(...along(1))];
  return { x, y, width: Math.max(...along(0)) - x, height: Math.max(...along(1)) - y };
}

export function isMaskedOut(node: Container, point: Point, boundary: Boundary): boolean {
  if (!isVersion7(node))
    return node.effects?.some((each) => each.containsPoint?.(point, boundary.hitTestFn) === false) === true;
  const mask = node._mask?.isMaskData ? node._mask.maskObject : node._mask;
  return Boolean(mask && !drawsAt(mask, point));
}

const tellsAll = new WeakMap<object, boolean>();

/** Older releases call a property such as `onclick` on every node that an event passes, whatever its eventMode. */
export function notifiesPassiveNodes(boundary: Boundary): boolean {
  if (!tellsAll.has(boundary)) tellsAll.set(boundary, !String(boundary.notifyTarget).includes('isInteractive'));
  return tellsAll.get(boundary) === true;
}
