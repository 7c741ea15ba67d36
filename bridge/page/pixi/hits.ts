// The engine's own hit test, asked from outside an event.
import type { Point } from '../core/engine';
import type { Container, EventSystem } from './types';
import { groupAbove, isVersion7, ownGroupOf } from './versions';

export function toStage(events: EventSystem, at: Point): Point {
  const point = { x: 0, y: 0 };
  events.mapPositionToPoint(point, at.x, at.y);
  return point;
}

/** The node that an event at a point of the page is aimed at. */
export function targetAt(events: EventSystem, stage: Container, at: Point): Container | undefined {
  const boundary = events.rootBoundary;
  const { rootTarget } = boundary;
  const { x, y } = toStage(events, at);
  // The engine sets it at each event, so until the first the test would throw.
  boundary.rootTarget = stage;
  try {
    return boundary.hitTest(x, y) ?? undefined;
  } finally {
    boundary.rootTarget = rootTarget;
  }
}

/**
 * Works out the transforms that the next frame would. The hit test reads those of
 * the last frame, in which a node that has just been added or moved is somewhere else.
 */
export function updateTransforms(stage: Container): void {
  const update = (node: Container, isAboveStale: boolean) => {
    const isStale = isAboveStale || node.didChange;
    if (isStale) updateTransform(node);
    for (const child of node.children) update(child, isStale);
  };
  update(stage, isVersion7(stage)); // 7 finds out for itself which are stale
}

function updateTransform(node: Container): void {
  const { parent } = node;
  if (isVersion7(node)) {
    node.transform?.updateTransform(parent?.transform ?? node._tempDisplayObjectParent.transform);
    return;
  }
  const { localTransform, relativeGroupTransform } = node;
  const [renderGroup, parentRenderGroup] = [ownGroupOf(node), groupAbove(node)];
  node.updateLocalTransform();
  if (!parent || !parentRenderGroup) {
    renderGroup?.worldTransform.copyFrom(localTransform);
    return;
  }
  if (ownGroupOf(parent)) relativeGroupTransform.copyFrom(localTransform);
  else relativeGroupTransform.appendFrom(localTransform, parent.relativeGroupTransform);
  renderGroup?.worldTransform.appendFrom(relativeGroupTransform, parentRenderGroup.worldTransform);
}
