// Where on the page a node is.
import type { Point } from '../core/engine';
import { toStage } from './hits';
import type { Box, Container, EventSystem } from './types';
import { hitAreaBounds } from './versions';

/** A node's hit area, or else what it and its children draw, in its own coordinates. */
export function boxOf(node: Container): Box | null {
  const { x, y, width, height } = hitAreaBounds(node) ?? node.getLocalBounds();
  return width > 0 && height > 0 ? { x, y, width, height } : null;
}

const SAMPLE = 1000;

/** The inverse of the engine's mapping from the page, which games replace when they rotate their canvas. */
export function pageMapping(events: EventSystem): (point: Point) => Point {
  const origin = toStage(events, { x: 0, y: 0 });
  const axis = (at: Point) => {
    const { x, y } = toStage(events, at);
    return { x: (x - origin.x) / SAMPLE, y: (y - origin.y) / SAMPLE };
  };
  const [across, down] = [axis({ x: SAMPLE, y: 0 }), axis({ x: 0, y: SAMPLE })];
  const determinant = across.x * down.y - across.y * down.x;
  return (point) => {
    const [x, y] = [point.x - origin.x, point.y - origin.y];
    return { x: (x * down.y - y * down.x) / determinant, y: (y * across.x - x * across.y) / determinant };
  };
}
