import { Flags } from '../core/object';
import { picture } from '../render/picture';
import type { Component } from '../scene/component';
import type { Scheduler } from './scheduler';

/** Keeps one component's mistake from stopping the others. */
export function logErrors(action: () => void): void {
  try {
    action();
  } catch (error) {
    console.error(error instanceof Error ? error.stack : error);
  }
}

/** Calls start, update and lateUpdate. Each is looked up by name at every call, so it can be replaced. */
export class ComponentScheduler {
  private readonly _starting = new Set<Component>();
  private readonly _updating = new Set<Component>();
  private readonly _lateUpdating = new Set<Component>();

  constructor(private readonly _timers: Scheduler) {}

  enableComp(component: Component): void {
    if (component._objFlags & Flags.IsOnEnableCalled) return;
    component._objFlags |= Flags.IsOnEnableCalled;
    picture.stale = true;
    this._timers.resumeTarget(component);
    this._starting.add(component);
    component.onEnable?.();
  }

  disableComp(component: Component): void {
    if (!(component._objFlags & Flags.IsOnEnableCalled)) return;
    component._objFlags &= ~Flags.IsOnEnableCalled;
    picture.stale = true;
    for (const set of [this._starting, this._updating, this._lateUpdating]) set.delete(component);
    component.onDisable?.();
    this._timers.pauseTarget(component);
  }

  startPhase(): void {
    for (const component of this._starting) {
      this._starting.delete(component);
      if (component.update) this._updating.add(component);
      if (component.lateUpdate) this._lateUpdating.add(component);
      if (component._objFlags & Flags.IsStartCalled) continue;
      component._objFlags |= Flags.IsStartCalled;
      logErrors(() => component.start?.());
    }
  }

  updatePhase(dt: number): void {
    for (const component of this._updating) logErrors(() => component.update?.(dt));
  }

  lateUpdatePhase(dt: number): void {
    for (const component of this._lateUpdating) logErrors(() => component.lateUpdate?.(dt));
  }
}
