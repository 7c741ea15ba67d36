// Message channels.
import { CLOCK_NAME } from './api';
import { type Bag, type Fn, onConstruct, replaceMethod, replaceSetter, withhold } from './replace';
import { type Completion, LOCAL, scheduler } from './scheduler';

/** The content of a message from one clock to another, which the game never sees. */
export const ownPart = <T>(event: Event) => ((event as MessageEvent).data as Bag | null)?.[CLOCK_NAME] as T | undefined;

/** Takes the messages that were posted in this realm, in the order of their posting. */
export class Mailbox {
  private readonly expected: Completion[] = [];

  get isExpecting(): boolean {
    return this.expected.length > 0;
  }

  expect(): void {
    this.expected.push(scheduler.expect('a message', LOCAL));
  }

  take(deliver: () => void): void {
    this.expected.shift()?.arrive(deliver);
  }

  empty(): void {
    for (const completion of this.expected.splice(0)) completion.cancel();
  }
}

interface End {
  other: MessagePort;
  mailbox: Mailbox;
  /** Until then the browser keeps its messages. */
  isStarted: boolean;
  /** How many of those there are. */
  kept: number;
}

const ends = new WeakMap<MessagePort, End>();

function start(port: MessagePort): void {
  const end = ends.get(port);
  if (!end) return;
  end.isStarted = true;
  for (; end.kept > 0; end.kept--) end.mailbox.expect();
}

/** A channel with an end that is closed or elsewhere delivers nothing that could be waited for. */
function forget(port: MessagePort): void {
  const end = ends.get(port);
  end?.mailbox.empty();
  ends.delete(port);
  if (end) ends.delete(end.other);
}

/** To be told the arguments of every postMessage. */
export function noteTransfers(args: unknown[]): void {
  const lists = args.slice(1).map((arg) => (Array.isArray(arg) ? arg : (arg as StructuredSerializeOptions)?.transfer));
  for (const moved of lists.flat()) {
    if (!(moved instanceof MessagePort)) continue;
    scheduler.report('a MessagePort to another frame or a worker');
    forget(moved);
  }
}

export function controlPorts(): void {
  onConstruct<MessageChannel>('MessageChannel', ({ port1, port2 }) => {
    for (const port of [port1, port2]) {
      const mailbox = new Mailbox();
      ends.set(port, { other: port === port1 ? port2 : port1, mailbox, isStarted: false, kept: 0 });
      withhold(port, ['message'], (deliver) => (mailbox.isExpecting ? mailbox.take(deliver) : scheduler.soon(deliver)));
    }
  });
  const { prototype } = MessagePort;
  replaceMethod(
    prototype,
    'postMessage',
    (post) =>
      function (...args) {
        post.apply(this, args);
        noteTransfers(args);
        const other = ends.get(this)?.other;
        const end = other && ends.get(other);
        if (end?.isStarted) end.mailbox.expect();
        else if (end) end.kept++;
      },
  );
  const after = (note: (port: MessagePort) => void) => (was: Fn) =>
    function (this: MessagePort, ...args: unknown[]) {
      was.apply(this, args);
      note(this);
    };
  replaceMethod(prototype, 'start', after(start));
  replaceSetter(prototype, 'onmessage', after(start));
  replaceMethod(prototype, 'close', after(forget));
  onConstruct<BroadcastChannel>('BroadcastChannel', (channel) =>
    withhold(channel, ['message'], (deliver) => scheduler.happen('a BroadcastChannel', deliver)),
  );
  onConstruct('SharedWorker', () => scheduler.report('a shared worker'));
}
