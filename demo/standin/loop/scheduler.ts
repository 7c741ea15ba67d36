import type { Callback } from '../core/callbacks';

export const macro = { REPEAT_FOREVER: Number.MAX_VALUE };

interface Schedulable {
  uuid: string;
}

class Timer {
  readonly _runForever: boolean;
  /** -1 until the first frame, which only starts the clock. */
  _elapsed = -1;
  _timesExecuted = 0;

  constructor(
    readonly _callback: Callback,
    readonly _target: Schedulable,
    public _interval: number,
    readonly _repeat: number,
    readonly _delay: number,
  ) {
    this._runForever = _repeat === macro.REPEAT_FOREVER;
  }

  get finished(): boolean {
    return this._timesExecuted > this._repeat;
  }

  update(dt: number): void {
    if (this._elapsed < 0) {
      this._elapsed = 0;
      return;
    }
    this._elapsed += dt;
    const elapsed = this._elapsed;
    if (elapsed < (this._timesExecuted === 0 && this._delay > 0 ? this._delay : this._interval)) return;
    this._elapsed = 0;
    this._timesExecuted++;
    Reflect.apply(this._callback, this._target, [elapsed]);
  }
}

export class Scheduler {
  id = 'scheduler';
  _hashForTimers: Record<string, { target: Schedulable; paused: boolean; timers: Timer[] }> = Object.create(null);

  /** Scheduling a callback again only changes its interval. */
  schedule(callback: Callback, target: Schedulable, interval: number, repeat = macro.REPEAT_FOREVER, delay = 0): void {
    const entry = this._hashForTimers[target.uuid] ?? { target, paused: false, timers: [] };
    this._hashForTimers[target.uuid] = entry;
    const existing = entry.timers.find((timer) => timer._callback === callback);
    if (existing) existing._interval = interval;
    else entry.timers.push(new Timer(callback, target, interval, repeat, delay));
  }

  unschedule(callback: Callback, target: Schedulable): void {
    const entry = this._hashForTimers[target.uuid];
    if (!entry) return;
    entry.timers = entry.timers.filter((timer) => timer._callback !== callback);
    if (entry.timers.length === 0) this.unscheduleAllForTarget(target);
  }

  unscheduleAllForTarget(target: Schedulable): void {
    this._hashForTimers[target.uuid]?.timers.splice(0);
    delete this._hashForTimers[target.uuid];
  }

  pauseTarget(target: Schedulable): void {
    const entry = this._hashForTimers[target.uuid];
    if (entry) entry.paused = true;
  }

  resumeTarget(target: Schedulable): void {
    const entry = this._hashForTimers[target.uuid];
    if (entry) entry.paused = false;
  }

  update(dt: number): void {
    for (const entry of Object.values(this._hashForTimers)) {
      for (const timer of [...entry.timers]) {
        if (entry.paused || !entry.timers.includes(timer)) continue;
        try {
          timer.update(dt);
        } finally {
          if (timer.finished) this.unschedule(timer._callback, entry.target);
        }
      }
    }
  }
}
