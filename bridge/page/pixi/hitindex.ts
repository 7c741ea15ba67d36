// The engine's hit test walks the whole scene for each point. This asks the engine about the nodes near the point only.
import type { Point } from '../core/engine';
import { Grid } from '../core/grid';
import { lookUp } from '../core/resolve';
import type { Classes } from './classes';
import { lineOf, takesEvents } from './tree';
import type { Boundary, Box, Container } from './types';
import { drawnBounds, hitAreaBounds } from './versions';

export class HitIndex {
  private readonly grid = new Grid<Container>(innerWidth, innerHeight);
  private readonly keepsToBounds = new Map<unknown, boolean>();

  constructor(
    stage: Container,
    private readonly boundary: Boundary,
    private readonly classes: Classes,
    private readonly toPage: (point: Point) => Point,
  ) {
    this.add(stage, false);
  }

  /** Adds in the order of the engine's test: the last child first, and a node after its children. */
  private add(node: Container, isInInteractive: boolean): void {
    if (this.boundary._interactivePrune(node)) return;
    const canBeHit = isInInteractive || takesEvents(node);
    const { children } = node;
    for (let i = node.interactiveChildren ? children.length - 1 : -1; i >= 0; i--)
      this.add(children[i] as Container, canBeHit);
    if (canBeHit && (node.hitArea || node.containsPoint)) this.grid.add(node, this.outline(node));
  }

  /** Undefined where the game's own code decides what is inside. */
  private extent(node: Container): Box | undefined {
    if (node.hitArea) return hitAreaBounds(node);
    const test = node.containsPoint;
    if (!this.keepsToBounds.has(test))
      this.keepsToBounds.set(test, this.classes.isLibraryPrototype(lookUp(node, 'containsPoint')?.holder ?? {}));
    return this.keepsToBounds.get(test) ? drawnBounds(node) : undefined;
  }

  private outline(node: Container): Point[] {
    const box = this.extent(node);
    if (!box)
      return [
        { x: 0, y: 0 },
        { x: innerWidth, y: innerHeight },
      ];
    const { worldTransform } = node;
    return [0, 1, 2, 3].map((corner) =>
      this.toPage(worldTransform.apply({ x: box.x + (corner & 1) * box.width, y: box.y + (corner >> 1) * box.height })),
    );
  }

  /** `at` is on the page, and `point` is the same place on the stage. */
  targetAt(at: Point, point: Point): Container | undefined {
    const { boundary } = this;
    const isHit = (node: Container) =>
      boundary.hitTestFn(node, point) && !lineOf(node).some((each) => boundary.hitPruneFn(each, point));
    return lineOf(this.grid.at(at).find(isHit)).find(takesEvents);
  }
}
