import { later } from './time';

const TICK_MS = 500;
const TICKS_TO_ASK = 2;
const IDLE_TICKS_TO_ASK = 20;
const TICKS_TO_ANSWER = 8;

export interface Tenant {
  /** Whether anything is planted that the game could notice. If not, renewals are rare. */
  isActive(): boolean;
  lapse(): void;
}

/**
 * Asks the client for a sign of life for as long as it is held, and lapses if none comes. It counts
 * timer ticks and not time: timers stand still in a pause, so it lasts through a long one.
 */
export class Lease {
  private ticks = 0;
  private timer: number | undefined;
  private ask: (() => void) | undefined;

  constructor(private readonly tenant: Tenant) {}

  hold(): void {
    this.timer ??= later(this.tick, TICK_MS);
  }

  release(): void {
    clearTimeout(this.timer);
    [this.timer, this.ticks] = [undefined, 0];
  }

  /** Resolves when the next renewal is wanted. */
  renew(): Promise<void> {
    return new Promise((resolve) => {
      [this.ask, this.ticks] = [resolve, 0];
    });
  }

  private readonly tick = (): void => {
    this.timer = later(this.tick, TICK_MS);
    this.ticks++;
    if (!this.ask && this.ticks > TICKS_TO_ANSWER) {
      this.release();
      this.tenant.lapse();
    } else if (this.ask && this.ticks >= (this.tenant.isActive() ? TICKS_TO_ASK : IDLE_TICKS_TO_ASK)) {
      this.ask();
      [this.ask, this.ticks] = [undefined, 0];
    }
  };
}
