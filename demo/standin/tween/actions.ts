/** One step of a tween. It is finite unless it is a RepeatForever. */
export abstract class Action {
  target: object | null = null;
  _elapsed = 0;

  constructor(readonly _duration: number) {}

  /** Shows the state at `time` seconds, which never decreases between starts. */
  abstract seek(time: number): void;

  startWithTarget(target: object): void {
    this.target = target;
    this._elapsed = 0;
  }

  step(dt: number): void {
    this._elapsed += dt;
    this.seek(Math.min(this._elapsed, this._duration));
  }

  getDuration(): number {
    return this._duration;
  }

  isDone(): boolean {
    return this._elapsed >= this._duration;
  }
}

export class Delay extends Action {
  seek(): void {}
}

export class Call extends Action {
  constructor(private readonly _function: (target: never) => void) {
    super(0);
  }

  seek(): void {
    Reflect.apply(this._function, undefined, [this.target]);
  }
}

export class Sequence extends Action {
  private _onSecond = false;

  constructor(readonly _actions: [Action, Action]) {
    super(_actions[0]._duration + _actions[1]._duration);
  }

  override startWithTarget(target: object): void {
    super.startWithTarget(target);
    this._onSecond = false;
    this._actions[0].startWithTarget(target);
  }

  seek(time: number): void {
    const [first, second] = this._actions;
    if (!this._onSecond) {
      first.seek(Math.min(time, first._duration));
      if (time < first._duration) return;
      this._onSecond = true;
      second.startWithTarget(this.target as object);
    }
    // Subtracting could fall a rounding error short of the end and lose a final call.
    second.seek(time >= this._duration ? second._duration : time - first._duration);
  }
}

/** Known, as in the real engine, by an `_innerAction` with no `_times`, and a duration of 0 that never ends. */
export class RepeatForever extends Action {
  constructor(readonly _innerAction: Action) {
    super(0);
  }

  override startWithTarget(target: object): void {
    super.startWithTarget(target);
    this._innerAction.startWithTarget(target);
  }

  override step(dt: number): void {
    this._innerAction.step(dt);
    if (this._innerAction.isDone()) this._innerAction.startWithTarget(this.target as object);
  }

  override isDone(): boolean {
    return false;
  }

  seek(): void {}
}
