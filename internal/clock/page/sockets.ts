// Sockets are outside the seed. Still, the game waits a moment for the server, or its own timeouts would always come first.
import { onConstruct, replaceMethod, withhold } from './replace';
import { addressOf, REQUEST, scheduler, type Turns } from './scheduler';

const REPLY_PATIENCE_MS = 1000;
/** After a message that got no reply, none is waited for during this much game time. */
const UNANSWERED_MS = 30_000;

/** The sockets that the game has sent to since they last had news. */
const awaited = new Set<EventTarget>();
let waitsFrom = 0;

function* awaitReplies(): Turns {
  if (!(yield* scheduler.until(() => awaited.size === 0, REPLY_PATIENCE_MS))) waitsFrom = scheduler.now + UNANSWERED_MS;
  awaited.clear();
}

export function controlSockets(): void {
  for (const name of ['WebSocket', 'EventSource'])
    onConstruct<EventTarget>(name, (socket, [url]) => {
      const what = `the ${name} ${addressOf(url)}`;
      scheduler.report(what);
      const opening = scheduler.expect(what, REQUEST);
      withhold(socket, ['open', 'message', 'error', 'close'], (deliver) => {
        awaited.delete(socket);
        if (opening.turn) scheduler.soon(deliver);
        else opening.arrive(deliver);
      });
    });
  replaceMethod(
    WebSocket.prototype,
    'send',
    (send) =>
      function (data) {
        send.call(this, data);
        if (scheduler.now >= waitsFrom) awaited.add(this);
      },
  );
  scheduler.beforeFrame.push(() => (awaited.size > 0 ? awaitReplies() : undefined));
}
