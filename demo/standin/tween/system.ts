import { isValid } from '../core/object';
import type { Action } from './actions';

class ActionManager {
  _arrayTargets: { target: object; actions: Action[]; paused: boolean }[] = [];

  addAction(action: Action, target: object): void {
    const entry = this._arrayTargets.find((each) => each.target === target);
    if (entry) entry.actions.push(action);
    else this._arrayTargets.push({ target, actions: [action], paused: false });
    action.startWithTarget(target);
  }

  removeAction(action: Action): void {
    const entry = this._arrayTargets.find((each) => each.target === action.target);
    if (entry) entry.actions = entry.actions.filter((each) => each !== action);
  }

  removeAllActionsFromTarget(target: object): void {
    for (const entry of this._arrayTargets) if (entry.target === target) entry.actions = [];
  }

  update(dt: number): void {
    for (const entry of [...this._arrayTargets]) {
      for (const action of [...entry.actions]) {
        if (!isValid(entry.target) || !entry.actions.includes(action)) continue;
        action.step(dt);
        if (action.isDone()) entry.actions = entry.actions.filter((each) => each !== action);
      }
    }
    this._arrayTargets = this._arrayTargets.filter((entry) => entry.actions.length > 0 && isValid(entry.target));
  }
}

export class TweenSystem {
  static readonly ID = 'TWEEN';
  static readonly instance = new TweenSystem();

  readonly id = TweenSystem.ID;
  readonly actionMgr = new ActionManager();

  get ActionManager(): ActionManager {
    return this.actionMgr;
  }

  update(dt: number): void {
    this.actionMgr.update(dt);
  }
}
