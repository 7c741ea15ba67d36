// Says when a document runs a frame: only while one is asked for, and then at once unless it is paced or held.
import type { Time } from './api';
import { original } from './replace';
import { scheduler, type Turns } from './scheduler';
import type { Seeded } from './seeded';

interface Demand {
  frames: number;
  id?: string;
  isUrgent?: boolean;
  done(time: Time): void;
}

const { setTimeout } = globalThis;
const realNow = original(performance.now).bind(performance);
/** A game that has fallen behind real time by more frames than this does not catch up. */
const CATCH_UP_FRAMES = 3;

export class Demands {
  isPaced = false;
  private demands: Demand[] = [];
  private held: { msLeft: number; ended(): void } | undefined;
  private nextPacedAt = 0;

  constructor(private readonly source: Seeded) {}

  /** Whether the next frame is one of many that go by unseen. */
  get isRushing(): boolean {
    return this.demands.some(({ isUrgent, frames }) => isUrgent && frames > 1);
  }

  has(id: string): boolean {
    return this.demands.some((demand) => demand.id === id);
  }

  add(demand: Omit<Demand, 'done'>): Promise<Time> {
    scheduler.wake();
    return new Promise((done) => this.demands.push({ ...demand, done }));
  }

  /** The frame that has begun still ends. */
  cancel(id?: string): void {
    for (const demand of this.demands) if (id === undefined || demand.id === id) demand.frames = 0;
    scheduler.wake();
  }

  hold(msLeft: number, ended: () => void): void {
    this.held = { msLeft, ended };
    this.cancel();
  }

  release(): void {
    this.held = undefined;
  }

  *serve(frame: () => Turns): Turns {
    for (;;) {
      const met = this.demands.filter(({ frames }) => frames <= 0);
      if (met.length > 0) {
        this.demands = this.demands.filter(({ frames }) => frames > 0);
        // In a turn of its own, so that those who asked see the end of this frame.
        yield () => {
          for (const { done } of met) done(this.source.time());
        };
        continue;
      }
      const isUrgent = this.demands.some((demand) => demand.isUrgent);
      if (this.demands.length === 0 || (!isUrgent && (this.isPaced || this.held) && this.isEarly())) {
        yield;
        continue;
      }
      const served = [...this.demands];
      if (this.held && !isUrgent) this.spendHeld(this.held);
      else yield* frame();
      for (const demand of served) demand.frames--;
    }
  }

  private spendHeld(held: NonNullable<Demands['held']>): void {
    held.msLeft -= this.source.frameMs;
    if (held.msLeft > 0) return;
    this.release();
    held.ended();
  }

  private isEarly(): boolean {
    const now = realNow();
    if (now < this.nextPacedAt) {
      setTimeout(scheduler.wake, Math.ceil(this.nextPacedAt - now));
      return true;
    }
    const { frameMs } = this.source;
    this.nextPacedAt = (now - this.nextPacedAt > CATCH_UP_FRAMES * frameMs ? now : this.nextPacedAt) + frameMs;
    return false;
  }
}
