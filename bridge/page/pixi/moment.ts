import { realNow } from '../core/time';

const SHORTEST_MS = 5;
/** Repeating the work takes at most this share of the time. */
const REPEAT_SHARE = 0.1;

/**
 * How long a look at the scene stays good: until the game's code can run again.
 * No microtask runs while the debugger holds the game, so the clock ends it too.
 */
export class Moment {
  private endsAt = 0;

  /** True, once, when the last moment is over. That begins the next. */
  isNew(): boolean {
    const time = realNow();
    if (time < this.endsAt) return false;
    this.endsAt = time + SHORTEST_MS;
    queueMicrotask(this.end);
    return true;
  }

  readonly end = (): void => {
    this.endsAt = 0;
  };

  spend(work: () => void): void {
    const start = realNow();
    work();
    this.endsAt += (realNow() - start) / REPEAT_SHARE;
  }
}
