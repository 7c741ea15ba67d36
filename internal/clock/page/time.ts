// Clocks, timers and animation frames.
import { type Fn, replaceClass, replaceGetter, replaceMethod } from './replace';
import { scheduler } from './scheduler';
import type { Timer } from './timers';

/** Each load of the game begins at noon on the first of January 2025, in UTC. */
const EPOCH = 1_735_732_800_000;
/** A turn that reads the clock more often than this is waiting for it in a loop, so each further read moves it. */
const READS_PER_TURN = 10_000;
const READ_MS = 0.01;

let [readsInTurn, turnOfReads] = [0, 0];

function readClock(): number {
  if (turnOfReads !== scheduler.turns) [readsInTurn, turnOfReads] = [0, scheduler.turns];
  if (++readsInTurn > READS_PER_TURN) scheduler.now += READ_MS;
  return scheduler.now;
}

const readDate = (): number => Math.floor(EPOCH + readClock());

function replaceClocks(): void {
  replaceMethod(Date, 'now', () => () => readDate());
  replaceClass('Date', {
    construct: (type, args, newTarget) => Reflect.construct(type, args.length > 0 ? args : [readDate()], newTarget),
    apply: () => new Date(readDate()).toString(),
  });
  replaceMethod(performance, 'now', () => () => readClock());
  replaceGetter(performance, 'timeOrigin', () => () => EPOCH);
  replaceGetter(AnimationTimeline?.prototype, 'currentTime', () => () => scheduler.now);
  const stamps = new WeakMap<Event, number>();
  replaceGetter(
    Event.prototype,
    'timeStamp',
    () =>
      function () {
        if (!stamps.has(this)) stamps.set(this, scheduler.now);
        return stamps.get(this);
      },
  );
  replaceGetter(
    Intl.DateTimeFormat.prototype,
    'format',
    (formatter) =>
      function () {
        return (date = readDate()) => formatter.call(this)(date);
      },
  );
}

/** As in a browser, timers that have set each other this deep take at least a few milliseconds. */
const [DEEP_NESTING, NESTED_MS] = [5, 4];

function replaceTimers(): void {
  const timers = new Map<unknown, Timer>();
  let [lastId, nesting, turnOfNesting] = [0, 0, -1];
  function start(handler: unknown, delay: unknown, args: unknown[], repeats: boolean, id = ++lastId): number {
    const depth = (turnOfNesting === scheduler.turns ? nesting : 0) + 1;
    const ms = Math.max(Number(delay) | 0, depth > DEEP_NESTING ? NESTED_MS : Number(repeats));
    const turn = () => {
      [nesting, turnOfNesting] = [depth, scheduler.turns];
      if (repeats) start(handler, delay, args, true, id);
      else timers.delete(id);
      (typeof handler === 'function' ? handler : new Function(String(handler))).apply(globalThis, args);
    };
    timers.set(id, scheduler.timers.add(scheduler.now + ms, turn));
    return id;
  }
  const clear = (id: unknown) => {
    scheduler.timers.remove(timers.get(Number(id)));
    timers.delete(Number(id));
  };
  const starter =
    (repeats: boolean): Fn =>
    (handler, delay, ...args) =>
      start(handler, delay, args, repeats);
  replaceMethod(globalThis, 'setTimeout', () => starter(false));
  replaceMethod(globalThis, 'setInterval', () => starter(true));
  for (const key of ['clearTimeout', 'clearInterval', 'cancelIdleCallback'])
    replaceMethod(globalThis, key, () => (id) => clear(id));

  const IDLE_MS = 10;
  replaceMethod(globalThis, 'requestIdleCallback', () => (callback) => {
    const idle = () => {
      const end = scheduler.now + IDLE_MS;
      callback({ didTimeout: false, timeRemaining: () => Math.max(0, end - readClock()) });
    };
    return start(idle, IDLE_MS, [], false);
  });
  const sleep = (ms: unknown) => new Promise((resolve) => start(resolve, ms, [], false));
  replaceMethod(AbortSignal, 'timeout', () => (ms) => {
    const controller = new AbortController();
    start(() => controller.abort(new DOMException('signal timed out', 'TimeoutError')), ms, [], false);
    return controller.signal;
  });
  const tasks = (globalThis as { scheduler?: object }).scheduler;
  replaceMethod(tasks, 'postTask', () => (task, options) => sleep(options?.delay).then(() => task()));
  replaceMethod(tasks, 'yield', () => () => sleep(0));
}

function replaceFrames(): void {
  let lastId = 0;
  const request = (callback: FrameRequestCallback) => {
    scheduler.frameCallbacks.set(++lastId, callback);
    return lastId;
  };
  for (const key of ['requestAnimationFrame', 'webkitRequestAnimationFrame'])
    replaceMethod(globalThis, key, () => (callback) => request(callback));
  for (const key of ['cancelAnimationFrame', 'webkitCancelAnimationFrame'])
    replaceMethod(globalThis, key, () => (id) => void scheduler.frameCallbacks.delete(id));
}

export function controlTime(): void {
  replaceClocks();
  replaceTimers();
  replaceFrames();
}
