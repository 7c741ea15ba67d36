// A worker has a scheduler of its own, which runs a frame when its owner says so. The owner waits until it has,
// and so gets the worker's messages at the same moment in every run.
import { CLOCK_NAME } from './api';
import { noteTransfers, ownPart } from './ports';
import { seedRandom } from './random';
import { onConstruct, replaceMethod, withhold } from './replace';
import { LOCAL, scheduler, type Turn, type Turns } from './scheduler';
import type { Seeded } from './seeded';

interface Order {
  frame: number;
  /** Which of its owner's workers it is. */
  number: number;
}

interface Receipt {
  /** The frame at which it next has something to do. */
  dueFrame: number;
  uncontrolled: string[];
  isClosed?: boolean;
}

interface Owned {
  number: number;
  dueFrame: number;
  isRunning: boolean;
  isClosed?: boolean;
  /** It has failed to end a frame in time, so its messages are taken as they come. */
  isLoose: boolean;
  messages: Turn[];
}

const NEVER = Number.POSITIVE_INFINITY;
const owned = new Map<Worker, Owned>();
const postToWorker = Worker?.prototype.postMessage;

function* runWorkers(): Turns {
  const due = [...owned].filter(([, state]) => state.dueFrame <= scheduler.frame && !state.isRunning);
  for (const [worker, state] of due) {
    [state.isRunning, state.dueFrame] = [true, NEVER];
    postToWorker.call(worker, { [CLOCK_NAME]: { frame: scheduler.frame, number: state.number } satisfies Order });
  }
  for (const [worker, state] of due) {
    state.isLoose = !(yield* scheduler.until(() => !state.isRunning || state.isClosed === true, LOCAL.patience));
    if (state.isLoose) scheduler.report('a worker that stays busy');
    for (const deliver of state.messages.splice(0)) scheduler.soon(() => state.dueFrame >= 0 && deliver());
    if (state.isClosed) owned.delete(worker);
  }
}

function adopt(worker: Worker, number: number): void {
  const state: Owned = { number, dueFrame: 0, isRunning: false, isLoose: false, messages: [] };
  owned.set(worker, state);
  withhold(worker, ['message', 'messageerror', 'error'], (deliver, event) => {
    const receipt = ownPart<Receipt>(event);
    if (receipt) {
      for (const what of receipt.uncontrolled) scheduler.report(what);
      Object.assign(state, { isRunning: false, dueFrame: Math.min(state.dueFrame, receipt.dueFrame) });
    } else if (state.isLoose) scheduler.soon(deliver);
    else state.messages.push(deliver);
    // An error that is no ErrorEvent says that its script did not load.
    state.isClosed ||= receipt?.isClosed || (event.type === 'error' && !(event instanceof ErrorEvent));
    scheduler.wake();
  });
}

export function controlWorkers(): void {
  let count = 0;
  onConstruct<Worker>('Worker', (worker) => adopt(worker, ++count));
  replaceMethod(
    Worker?.prototype,
    'postMessage',
    (post) =>
      function (...args) {
        post.apply(this, args);
        noteTransfers(args);
        Object.assign(owned.get(this) ?? {}, { dueFrame: 0 });
      },
  );
  replaceMethod(
    Worker?.prototype,
    'terminate',
    (terminate) =>
      function () {
        terminate.call(this);
        Object.assign(owned.get(this) ?? {}, { dueFrame: -1 }); // what it has sent is dropped
        owned.delete(this);
      },
  );
  scheduler.beforeFrame.push(() => (owned.size > 0 ? runWorkers() : undefined));
}

/** The source of a worker's own scheduler. */
export function obeyOwner(source: Seeded, seed: number): Turns {
  const post = (postMessage as (message: unknown) => void).bind(globalThis);
  const [orders, messages, uncontrolled]: [Order[], Turn[], string[]] = [[], [], []];
  const acknowledge = (dueFrame: number, isClosed?: boolean) =>
    post({ [CLOCK_NAME]: { dueFrame, uncontrolled: uncontrolled.splice(0), isClosed } satisfies Receipt });
  scheduler.onUncontrolled = (what) => uncontrolled.push(what);
  withhold(globalThis, ['message'], (deliver, event) => {
    const order = ownPart<Order>(event);
    if (!order) return void messages.push(deliver);
    for (const each of messages.splice(0)) scheduler.soon(each);
    orders.push(order);
    scheduler.wake();
  });
  replaceMethod(globalThis, 'close', (close) => () => {
    queueMicrotask(() => acknowledge(0, true));
    close.call(globalThis);
  });
  return (function* () {
    for (;;) {
      const order = orders.shift();
      if (!order) {
        yield;
        continue;
      }
      if (scheduler.frame === 0) seedRandom(seed, -1 - order.number);
      yield* source.frame(order.frame - scheduler.frame);
      const isBusy = scheduler.completions.length + scheduler.frameCallbacks.size > 0 || owned.size > 0;
      acknowledge(isBusy ? 0 : Math.floor(scheduler.timers.nextDue / source.frameMs));
    }
  })();
}
