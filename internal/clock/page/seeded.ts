// The seeded source: completions in the order in which they were asked for, then due timers, then a frame.
import type { Time } from './api';
import { scheduler, type Turns } from './scheduler';

/** Past this many in one frame, the rest wait for the next. Messages that answer each other would never end. */
const COMPLETIONS_PER_FRAME = 1000;
/** Cocos skips a frame whose interval seems not to be over, which rounding must never bring about. */
const ROUNDING_MARGIN_MS = 1e-6;

/** Those that did not come in time once, and are not waited for again. */
const slow = new Set<string>();

export function* giveCompletions(): Turns<number> {
  const { completions } = scheduler;
  let given = 0;
  for (let next = completions[0]; next && given < COMPLETIONS_PER_FRAME; next = completions[0]) {
    const completion = next;
    if (completion.kind.isRemote && completion.askedAt === scheduler.frame && !completion.isCancelled) break;
    const isOver = () => completion.turn !== undefined || completion.isCancelled;
    const isInTime = yield* scheduler.until(
      isOver,
      slow.has(completion.what) ? 0 : completion.kind.patience,
      completion,
    );
    completions.shift();
    if (!isInTime) {
      completion.isLate = true;
      slow.add(completion.what);
      scheduler.report(`${completion.what}, which took too long to wait for`);
    } else if (!completion.isCancelled) {
      given++;
      yield completion.turn;
    }
  }
  return given;
}

export class Seeded {
  readonly frameMs: number;
  /** Whether the game has been told of anything since this was last cleared. */
  hasNews = false;

  constructor(fps: number) {
    this.frameMs = 1000 / fps + ROUNDING_MARGIN_MS;
  }

  time(): Time {
    return { frame: scheduler.frame, gameTime: Math.round(scheduler.now * 100) / 100 };
  }

  /** Runs a frame. With more than one, those before the last pass without their callbacks. */
  *frame(count = 1): Turns {
    const { timers, frameCallbacks } = scheduler;
    const end = scheduler.now + count * this.frameMs;
    scheduler.frame += count;
    for (const look of scheduler.beforeFrame) yield* look() ?? [];
    if (scheduler.completions.length > 0 && (yield* giveCompletions()) > 0) this.hasNews = true;
    while (timers.nextDue <= end) {
      scheduler.now = Math.max(scheduler.now, timers.nextDue);
      yield timers.takeNext()?.turn;
    }
    scheduler.now = Math.max(scheduler.now, end);
    const { now } = scheduler;
    for (const [id, callback] of [...frameCallbacks]) if (frameCallbacks.delete(id)) yield () => callback(now);
  }
}
