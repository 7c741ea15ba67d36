// A press is pointer events on the canvas, which the engine aims at the node whatever lies over it.
import type { Point, Undo } from '../core/engine';
import { undoAll, wrap } from '../core/plant';
import { targetAt } from './hits';
import { isWithin, lineOf } from './tree';
import type { Container, EventSystem } from './types';
import type { Wiring } from './wiring';

/** The pointer leaves again, so that no hover state is left behind. */
const SEQUENCE = ['pointerover', 'pointerdown', 'pointerup', 'pointerleave'];

export class Presser {
  private aimedAt: Container | undefined;

  constructor(private readonly wiring: Wiring) {}

  /** An interactive part of the button gets the events, as under a real click, unless it is a button itself. */
  private targetIn(events: EventSystem, stage: Container, node: Container, at: Point | null): Container {
    const face = this.wiring.faceOf(node);
    const hit = at && face.children.length > 0 ? targetAt(events, stage, at) : undefined;
    if (!hit || !isWithin(hit, face)) return face;
    const inner = lineOf(hit).slice(0, lineOf(hit).indexOf(face));
    return inner.some((part) => this.wiring.interactable(part) !== undefined) ? face : hit;
  }

  steps(events: EventSystem, stage: Container, node: Container, at: Point | null, force: boolean): (() => void)[] {
    const target = this.targetIn(events, stage, node, at);
    const pointerType = this.wiring.pointerFor(node);
    // A handler may take the node away in mid-press, and then the rest goes where a real one would.
    const isThere = () => isWithin(target, stage) && (force || lineOf(target).every((each) => each.visible));
    return SEQUENCE.map((type) => () => {
      const unaim: Undo = wrap(events.rootBoundary, 'hitTest', (original, boundary, args) => {
        unaim(); // the game's handlers may use the hit test themselves
        return isThere() ? target : original.apply(boundary, args);
      });
      const undos = [unaim];
      if (force)
        undos.push(
          wrap(this.wiring.faceOf(node), 'isInteractive', () => true),
          enableClicks(events),
        );
      this.aimedAt = target;
      events.domElement?.dispatchEvent(
        new PointerEvent(type, {
          bubbles: type !== 'pointerleave',
          cancelable: true,
          composed: true,
          view: window,
          clientX: at?.x || 0,
          clientY: at?.y || 0,
          buttons: type === 'pointerdown' ? 1 : 0,
          pointerId: 1,
          pointerType,
          isPrimary: true,
        }),
      );
      this.aimedAt = undefined;
      undoAll(undos)();
    });
  }

  isPressing(events: EventSystem, stage: Container, node: Container): boolean {
    const { event } = window;
    if (!(event instanceof PointerEvent) || !/^pointer(down|up)$/.test(event.type)) return false;
    if (this.aimedAt) return isWithin(this.aimedAt, node);
    // By now an earlier handler may have hidden the node.
    const held = events.rootBoundary.mappingState.trackingData[event.pointerId]?.pressTargetsByButton[event.button];
    if (event.type === 'pointerup' && held?.includes(node)) return true;
    if (event.composedPath()[0] !== events.domElement) return false;
    return isWithin(targetAt(events, stage, { x: event.clientX, y: event.clientY }), node);
  }
}

function enableClicks({ features }: EventSystem): Undo {
  if (features.click) return () => {};
  features.click = true;
  return () => {
    features.click = false;
  };
}
