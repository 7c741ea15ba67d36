import { type Class, js } from '../core/classes';
import { ccclass } from '../core/decorators';
import type { Component } from './component';
import type { Node } from './node';

/** A call wired in the editor's inspector. The editor fills in `_componentId` and leaves `component` empty. */
@ccclass('cc.ClickEvent')
export class EventHandler {
  static emitEvents(handlers: EventHandler[], ...args: unknown[]): void {
    for (const handler of [...handlers]) if (handler instanceof EventHandler) handler.emit(args);
  }

  target: Node | null = null;
  component = '';
  _componentId = '';
  handler = '';
  customEventData = '';

  get _componentName(): string {
    return js.getClassName(this._resolveClass());
  }
  set _componentName(name: string) {
    this._componentId = js.getClassId(js.getClassByName(name));
  }

  emit(args: unknown[]): void {
    if (!this.target?.isValid) return;
    const type = this._resolveClass();
    const component = type && this.target.getComponent(type);
    const method: unknown = component && Reflect.get(component, this.handler);
    if (typeof method !== 'function') return;
    method.apply(component, this.customEventData ? [...args, this.customEventData] : args);
  }

  // A handler made in code names its class; the first use trades the name for the id.
  private _resolveClass(): Class<Component> | undefined {
    if (!this._componentId) {
      this._componentName = this.component;
      this.component = '';
    }
    return js.getClassById(this._componentId) as Class<Component> | undefined;
  }
}
