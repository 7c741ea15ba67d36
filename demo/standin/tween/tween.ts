import { type Action, Call, Delay, RepeatForever, Sequence } from './actions';
import { PropertyAction } from './property-action';
import { TweenSystem } from './system';

const manager = TweenSystem.instance.ActionManager;

export class Tween<T extends object> {
  static stopAllByTarget(target: object): void {
    manager.removeAllActionsFromTarget(target);
  }

  private _actions: Action[] = [];
  private _finalAction: Action | null = null;

  constructor(private readonly _target?: T) {}

  to(duration: number, props: Partial<T>): this {
    return this._add(new PropertyAction(duration, props, false));
  }

  by(duration: number, props: Partial<T>): this {
    return this._add(new PropertyAction(duration, props, true));
  }

  delay(duration: number): this {
    return this._add(new Delay(duration));
  }

  call(callback: (target: T) => void): this {
    return this._add(new Call(callback));
  }

  /** Makes one step of all the steps so far. */
  union(): this {
    this._actions = [this._union()];
    return this;
  }

  /** Repeats `body`, or else only the last step: call union() first to repeat them all. */
  repeatForever(body?: Tween<T>): this {
    return this._add(new RepeatForever(body?._union() ?? this._actions.pop() ?? new Delay(0)));
  }

  start(): this {
    this.stop();
    this._finalAction = this._union();
    if (this._target) manager.addAction(this._finalAction, this._target);
    return this;
  }

  stop(): this {
    if (this._finalAction) manager.removeAction(this._finalAction);
    return this;
  }

  private _add(action: Action): this {
    this._actions.push(action);
    return this;
  }

  private _union(): Action {
    if (this._actions.length === 0) return new Delay(0);
    return this._actions.reduce((first, second) => new Sequence([first, second]));
  }
}

export function tween<T extends object>(target?: T): Tween<T> {
  return new Tween(target);
}
