// Where touches land. The engine's hit test decides; this explains it.
import type { Point, TouchMap, Verdict } from '../core/engine';
import { boxOf, pageMapping } from './aim';
import type { Classes } from './classes';
import { HitIndex } from './hitindex';
import { targetAt, toStage, updateTransforms } from './hits';
import { isDrawnOver, isWithin, lineOf, opacityOf, takesEvents, textOf } from './tree';
import type { Container, EventSystem } from './types';
import { drawsAt, isMask, isMaskedOut } from './versions';
import { wholeOf } from './widgets';
import type { Wiring } from './wiring';

const SOLID_ALPHA = 0.9;

export interface Parts {
  stage: Container | null;
  events: EventSystem | undefined;
  classes: Classes;
  wiring: Wiring;
}

const refusal = (why: string, blockedBy?: Container): Verdict<Container> => ({ reachable: false, why, blockedBy });

export class PixiTouches implements TouchMap<Container> {
  private readonly toPage: ((point: Point) => Point) | undefined;
  private asked = 0;
  private index: HitIndex | undefined;
  /** `covers` is asked of every node for one point. */
  private covered: { at: Point; point: Point } | undefined;

  constructor(private readonly parts: Parts) {
    this.toPage = parts.events && pageMapping(parts.events);
  }

  pointAt(node: Container, across: number, down: number): Point | null {
    const face = this.parts.wiring.faceOf(node);
    const box = boxOf(face);
    if (!box || !this.toPage) return null;
    return this.toPage(face.toGlobal({ x: box.x + across * box.width, y: box.y + down * box.height }));
  }

  receiver(at: Point): Container | undefined {
    const { stage, events, classes } = this.parts;
    if (!stage || !events?.features.click || !this.toPage) return undefined;
    if (this.asked++ === 0) updateTransforms(stage);
    // An index does not pay for one point, and knows nothing of a test that the game has replaced.
    if (this.asked === 1 || Object.hasOwn(events.rootBoundary, 'hitTest')) return targetAt(events, stage, at);
    this.index ??= new HitIndex(stage, events.rootBoundary, classes, this.toPage);
    return this.index.targetAt(at, toStage(events, at));
  }

  verdict(node: Container, at: Point): Verdict<Container> {
    const { events, wiring } = this.parts;
    if (!events?.features.click) return refusal('the game has switched off eventFeatures.click');
    const face = wiring.faceOf(node);
    const target = this.receiver(at);
    const point = toStage(events, at);
    if (!takesEvents(face) && wiring.interactable(node) === undefined) {
      // It takes no events itself, so what counts is that no other node is in the way.
      const covered = target && isDrawnOver(target, node) && this.takenBy(target);
      return this.maskedAt(node, point) || covered || { reachable: true };
    }
    if (target && isWithin(target, face) && wiring.hears(face)) {
      const stopper = wiring.stopper(target, face);
      if (!stopper) return { reachable: true };
      return { reachable: 'unsure', blockedBy: stopper, why: 'a handler that runs first may stop the event' };
    }
    if (!takesEvents(face)) return refusal(`its eventMode is ${face.eventMode}`);
    const covered = target && isDrawnOver(target, face) && this.takenBy(target);
    return this.prunedAt(face, point) || covered || this.missed(face, point, target);
  }

  private takenBy(target: Container): Verdict<Container> {
    return refusal('another node takes the touch', wholeOf(target));
  }

  /** Inside an interactive node, whatever is drawn takes touches for that node, and so shields what is below. */
  private missed(node: Container, point: Point, target: Container | undefined): Verdict<Container> {
    const isHit = (part: Container): boolean => part.visible && (drawsAt(part, point) || part.children.some(isHit));
    const mayBeShielded = target && isWithin(node, target) && isHit(node);
    for (let at = node; mayBeShielded && at.parent && at !== target; at = at.parent) {
      const siblings = at.parent.children;
      const shield = siblings.slice(siblings.indexOf(at) + 1).findLast(isHit);
      if (shield) return refusal('a node on top takes the touch for an interactive ancestor', shield);
    }
    return refusal('nothing of it takes touches at that point');
  }

  private maskedAt(node: Container, point: Point): Verdict<Container> | undefined {
    const boundary = this.parts.events?.rootBoundary;
    const masked = boundary && lineOf(node).find((at) => isMaskedOut(at, point, boundary));
    return masked && refusal('outside a mask', masked === node ? undefined : masked);
  }

  /** Why the hit test never gets as far as the node. */
  private prunedAt(node: Container, point: Point): Verdict<Container> | undefined {
    for (const at of lineOf(node).reverse()) {
      const [whose, blocker] = at === node ? ['its', undefined] : ["an ancestor's", at];
      if (at.eventMode === 'none') return refusal(`${whose} eventMode is none`, blocker);
      if (!at.renderable) return refusal(`${whose} renderable is false`, blocker);
      if (at.isMask) return refusal(blocker ? 'an ancestor is a mask' : 'it is a mask', blocker);
      if (at.measurable === false) return refusal(`${whose} measurable is false, as a mask's is`, blocker);
      if (blocker && !at.interactiveChildren) return refusal(`${whose} interactiveChildren is false`, blocker);
      const local = at.hitArea && at.worldTransform.applyInverse(point);
      if (local && !at.hitArea?.contains(local.x, local.y)) return refusal(`outside ${whose} hitArea`, blocker);
    }
    return this.maskedAt(node, point);
  }

  covers(node: Container, at: Point): boolean {
    const { events } = this.parts;
    if (!events || !node.containsPoint || isMask(node) || textOf(node) !== undefined) return false;
    if (this.covered?.at !== at) this.covered = { at, point: toStage(events, at) };
    const { point } = this.covered;
    return drawsAt(node, point) && opacityOf(node) >= SOLID_ALPHA && !this.maskedAt(node, point);
  }
}
