import { director } from '../loop/director';
import type { Node } from '../scene/node';
import { walk } from '../scene/walk';
import { type EventMouse, type EventPointer, EventTouch, PointerEventType, type Touch } from './events';

const { TOUCH_START, TOUCH_MOVE, TOUCH_END, TOUCH_CANCEL } = PointerEventType;

type Interest = 'shouldHandleEventTouch' | 'shouldHandleEventMouse';

/** Listening nodes, topmost first: by camera priority, then against drawing order. */
function candidates(interest: Interest): Node[] {
  const scene = director.getScene();
  if (!scene) return [];
  const found: { node: Node; priority: number }[] = [];
  walk(scene, (node) => {
    const box = node._uiProps.uiTransformComp;
    if (box && node.eventProcessor[interest]) found.push({ node, priority: box.cameraPriority });
    return node.activeInHierarchy;
  });
  return found
    .reverse()
    .sort((a, b) => b.priority - a.priority)
    .map(({ node }) => node);
}

/** Offers an event to each candidate until one takes and swallows it. Returns whether any took it. */
function offer(event: EventPointer, interest: Interest, take: (node: Node) => boolean): boolean {
  let taken = false;
  for (const node of candidates(interest)) {
    if (!node.eventProcessor?.isEnabled || !take(node)) continue;
    taken = true;
    if (!event.preventSwallow) break;
    event.preventSwallow = false;
  }
  return taken;
}

function hits(node: Node, event: EventPointer): boolean {
  return node._uiProps.uiTransformComp?.hitTest(event.getLocation()) ?? false;
}

function send(node: Node, event: EventPointer): void {
  event.bubbles = true;
  node.dispatchEvent(event);
}

function claim(node: Node, event: EventTouch, touch: Touch): boolean {
  if (!hits(node, event)) return false;
  const processor = node.eventProcessor;
  send(node, event);
  if (processor.isEnabled) {
    processor.claimedTouchIdList.push(touch.getID());
  } else if (node.isValid) {
    // The listener switched its own node off, so no end will follow.
    send(node, Object.assign(new EventTouch([touch], true, TOUCH_CANCEL), { touch }));
  }
  return true;
}

function follow(node: Node, event: EventTouch, touch: Touch): boolean {
  const claims = node.eventProcessor.claimedTouchIdList;
  const index = claims.indexOf(touch.getID());
  if (index < 0) return false;
  if (event.type !== TOUCH_MOVE) claims.splice(index, 1);
  if (event.type === TOUCH_END && !hits(node, event)) event.type = TOUCH_CANCEL;
  send(node, event);
  return true;
}

/** A touch belongs to the nodes it began on, wherever it goes afterwards. */
export function dispatchTouch(event: EventTouch, touch: Touch): boolean {
  const take = event.type === TOUCH_START ? claim : follow;
  return offer(event, 'shouldHandleEventTouch', (node) => take(node, event, touch));
}

export function dispatchMouse(event: EventMouse): boolean {
  return offer(event, 'shouldHandleEventMouse', (node) => {
    if (!hits(node, event)) return false;
    send(node, event);
    return true;
  });
}
