// A blank frame keeps its window, and so this code, when it loads a page of the same origin. Its listeners are dropped
// then, and nothing says so. We look whenever the game is about to listen, and so are still the first to hear.
import { replaceMethod, replaceSetter } from './replace';

const setups: (() => void)[] = [];
let known = globalThis.document;

export function onEachDocument(setUp: () => void): void {
  setups.push(setUp);
  setUp();
}

export function noticeDocument(): void {
  if (known === document) return;
  known = document;
  for (const setUp of setups) setUp();
}

/** Tells when the game listens for one of these events, by either means. */
export function whenListenedTo(types: string[], told: (target: EventTarget) => void): void {
  replaceMethod(
    EventTarget.prototype,
    'addEventListener',
    (add) =>
      function (...args) {
        if (types.includes(args[0])) told(this ?? globalThis);
        return add.apply(this, args);
      },
  );
  for (const holder of [globalThis, HTMLElement.prototype])
    for (const type of types)
      replaceSetter<EventTarget>(
        holder,
        `on${type}`,
        (set) =>
          function (listener) {
            told(this ?? globalThis);
            set.call(this, listener);
          },
      );
}

export const followDocuments = (): void =>
  whenListenedTo(['load', 'message', 'resize', 'readystatechange'], noticeDocument);
