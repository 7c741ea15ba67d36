// Hands out turns. A turn is one entry into the page's JavaScript, with its microtasks. A source says in which order.
import { Timers } from './timers';

export type Turn = () => void;

/** A source yields a turn to give it, and nothing to sleep until `wake`. */
export type Turns<Result = void> = Generator<Turn | undefined, Result>;

/** How something asynchronous comes about. */
export interface Kind {
  /** It takes until the next frame at least, so that a game which asks again at once cannot keep time from passing. */
  isRemote: boolean;
  /** The real milliseconds without progress after which the game goes on without it. */
  patience: number;
}

export const LOCAL: Kind = { isRemote: false, patience: 20_000 };
export const FILE: Kind = { isRemote: true, patience: 20_000 };
/** A server may never answer, as with a long poll. */
export const REQUEST: Kind = { isRemote: true, patience: 4000 };

/** For naming a completion. The query may hold a token and differs from one poll to the next. */
export const addressOf = (url: unknown): string =>
  String(url)
    .replace(/[?#].*/s, '')
    .slice(0, 200);

/** Something that the game has asked for, and is yet to be told of. */
export class Completion {
  readonly askedAt = scheduler.frame;
  turn: Turn | undefined;
  isCancelled = false;
  /** It has lost its place in the order. */
  isLate = false;
  waited = 0;

  constructor(
    readonly what: string,
    readonly kind: Kind,
  ) {}

  /** The browser has done it, and `turn` tells the game. */
  arrive(turn: Turn): void {
    if (this.turn || this.isCancelled) return;
    this.turn = turn;
    if (this.isLate) scheduler.completions.push(this);
    scheduler.wake();
  }

  cancel(): void {
    this.isCancelled = true;
    scheduler.wake();
  }
}

const WAIT_TICK_MS = 250;
const { setInterval, clearInterval } = globalThis;

class Scheduler {
  /** Milliseconds of game time. */
  now = 0;
  frame = 0;
  /** Counts the turns. */
  turns = 0;
  readonly timers = new Timers();
  readonly frameCallbacks = new Map<number, FrameRequestCallback>();
  readonly completions: Completion[] = [];
  /** What has to be looked at before each frame. */
  readonly beforeFrame: (() => Turns | undefined)[] = [];
  onUncontrolled: (what: string) => void = () => {};

  private readonly blockers = new Set<{ what: string }>();
  private readonly uncontrolled = new Set<string>();
  private readonly channel = new MessageChannel();
  private readonly post = this.channel.port2.postMessage.bind(this.channel.port2, null);
  private isAwake = false;

  start(source: Turns): void {
    const turns = this.betweenBlocks(source);
    // Unlike a timer, a message has no least delay.
    this.channel.port1.onmessage = () => {
      this.isAwake = false;
      const turn = turns.next().value;
      if (!turn) return;
      this.wake(); // now, since the turn may throw
      this.turns++;
      turn();
    };
    this.wake();
  }

  readonly wake = (): void => {
    if (!this.isAwake) this.post();
    this.isAwake = true;
  };

  expect(what: string, kind: Kind): Completion {
    const completion = new Completion(what, kind);
    this.completions.push(completion);
    return completion;
  }

  /** For what the game is to hear of soon, and needs nothing of the browser. */
  soon(turn: Turn): void {
    this.expect('', LOCAL).arrive(turn);
  }

  /** For what comes when it likes. */
  happen(what: string, turn: Turn): void {
    this.report(what);
    this.soon(turn);
  }

  /** For what the browser delivers by itself: no turn is given until the function that this returns is called. */
  block(what: string): () => void {
    const blocker = { what };
    this.blockers.add(blocker);
    return () => {
      this.blockers.delete(blocker);
      this.wake();
    };
  }

  /** Says that something outside the seed has taken part. */
  report(what: string): void {
    if (this.uncontrolled.has(what) || this.uncontrolled.size >= 20) return;
    this.uncontrolled.add(what);
    this.onUncontrolled(what);
  }

  /** Sleeps until `holds`, and says whether it came to that. It counts ticks, since none comes at a breakpoint. */
  *until(holds: () => boolean, patience: number, progress = { waited: 0 }): Turns<boolean> {
    if (holds()) return true;
    const ticks = setInterval(() => {
      progress.waited += WAIT_TICK_MS;
      this.wake();
    }, WAIT_TICK_MS);
    while (!holds() && progress.waited < patience) yield;
    clearInterval(ticks);
    return holds();
  }

  private *betweenBlocks(source: Turns): Turns {
    for (;;) {
      if (this.blockers.size > 0 && !(yield* this.until(() => this.blockers.size === 0, LOCAL.patience))) {
        for (const { what } of this.blockers) this.report(`${what}, which did not end`);
        this.blockers.clear();
      }
      yield source.next().value ?? undefined;
    }
  }
}

export const scheduler = new Scheduler();
