// Messages to a window. They are queued when a mark shows that all which was sent before it has come.
import { CLOCK_NAME } from './api';
import { onEachDocument, whenListenedTo } from './documents';
import { noteTransfers, ownPart } from './ports';
import { withhold } from './replace';
import { REQUEST, scheduler, type Turn, type Turns } from './scheduler';

const fromItself: Turn[] = [];
const fromOthers: { place: number; deliver: Turn }[] = [];
const marks = new Set<unknown>();
const { top, postMessage } = globalThis;

function* framesFrom(frame: Window): Generator<Window> {
  yield frame;
  for (let i = 0; i < frame.length; i++) yield* framesFrom(frame[i] as Window);
}

/** The frame's place among the tab's frames, as one number. */
export function placeOf(frame: Window): number {
  const parent = frame.parent ?? frame; // one that has been removed has none
  let index = 0;
  while (index < parent.length && parent[index] !== frame) index++;
  return parent === frame ? 0 : 31 * placeOf(parent) + index + 1;
}

/** A frame in a shadow tree is in no list of frames. */
const isListed = (): boolean => top !== null && [...framesFrom(top)].includes(window);

/** Sends the other frames a mark, which gets to each behind all that the game has sent it. */
export function sendMark(mark: number): void {
  for (const frame of top ? framesFrom(top) : []) if (frame !== window) frame.postMessage({ [CLOCK_NAME]: mark }, '*');
}

/** Queues the messages that other frames sent before these marks. */
export function* takeMessages(awaited: number[]): Turns {
  const areHere = () => awaited.every((mark) => marks.has(mark));
  if (!areHere() && !(isListed() && (yield* scheduler.until(areHere, REQUEST.patience))) && fromOthers.length > 0)
    scheduler.report('a message from another frame');
  for (const mark of awaited) marks.delete(mark);
  // Only those of one sender come in a fixed order.
  for (const { deliver } of fromOthers.splice(0).sort((a, b) => a.place - b.place)) scheduler.soon(deliver);
}

/** postMessage cannot be replaced: the browser would name the replacement's window as the sender. */
function* takeOwnMessages(): Turns {
  postMessage.call(window, { [CLOCK_NAME]: 'own' }, { targetOrigin: '*' });
  yield* scheduler.until(() => marks.has('own'), REQUEST.patience);
  marks.delete('own');
  for (const deliver of fromItself.splice(0)) scheduler.soon(deliver);
}

function withholdMessages(): void {
  withhold(window, ['message'], (deliver, event) => {
    const { source, ports } = event as MessageEvent;
    noteTransfers([undefined, [...ports]]);
    if (ownPart(event) !== undefined) marks.add(ownPart(event));
    else if (source === window) fromItself.push(deliver);
    else if ((source as Window | null)?.top !== top) scheduler.happen('a message from another window', deliver);
    else fromOthers.push({ place: placeOf(source as Window), deliver });
    scheduler.wake();
  });
}

export function controlWindows(): void {
  onEachDocument(withholdMessages);
  let isListening = false;
  whenListenedTo(['message'], (target) => {
    isListening ||= target === window;
  });
  scheduler.beforeFrame.push(() => (isListening ? takeOwnMessages() : undefined));
}
