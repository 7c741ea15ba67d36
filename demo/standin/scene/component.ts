import type { Callback } from '../core/callbacks';
import { type Class, js } from '../core/classes';
import { ccclass } from '../core/decorators';
import { CCObject, Flags, newId } from '../core/object';
import { director } from '../loop/director';
import { macro } from '../loop/scheduler';
import type { Node } from './node';

export interface ComponentClass<T extends Component = Component> {
  new (): T;
  /** Added to the node first if it lacks one. */
  _requireComponent?: ComponentClass;
}

@ccclass('cc.Component')
export class Component extends CCObject {
  node = null as unknown as Node;
  _id = newId('Comp');
  _enabled = true;

  /** For engine components that must be known to their node even while it is inactive. */
  _onAttached?(): void;
  onLoad?(): void;
  onEnable?(): void;
  start?(): void;
  update?(dt: number): void;
  lateUpdate?(dt: number): void;
  onDisable?(): void;
  onDestroy?(): void;

  get uuid(): string {
    return this._id;
  }

  get name(): string {
    const className = js.getClassName(this).split('.').pop() ?? '';
    return this.node ? `${this.node.name}<${className}>` : className;
  }

  get enabled(): boolean {
    return this._enabled;
  }
  set enabled(value: boolean) {
    this._enabled = value;
    if (!this.node.activeInHierarchy) return;
    if (value) director._compScheduler.enableComp(this);
    else director._compScheduler.disableComp(this);
  }

  get enabledInHierarchy(): boolean {
    return this._enabled && Boolean(this.node?.activeInHierarchy);
  }

  addComponent<T extends Component>(type: (new () => T) | string): T {
    return this.node.addComponent(type);
  }

  getComponent<T extends Component>(type: Class<T> | string): T | null {
    return this.node.getComponent(type);
  }

  getComponentInChildren<T extends Component>(type: Class<T> | string): T | null {
    return this.node.getComponentInChildren(type);
  }

  /** Calls back `repeat + 1` times. */
  schedule(callback: Callback, interval = 0, repeat = macro.REPEAT_FOREVER, delay = 0): void {
    director.getScheduler().schedule(callback, this, interval, repeat, delay);
  }

  scheduleOnce(callback: Callback, delay = 0): void {
    this.schedule(callback, 0, 0, delay);
  }

  unschedule(callback: Callback): void {
    director.getScheduler().unschedule(callback, this);
  }

  unscheduleAllCallbacks(): void {
    director.getScheduler().unscheduleAllForTarget(this);
  }

  override destroy(): boolean {
    if (!super.destroy()) return false;
    director._compScheduler.disableComp(this);
    return true;
  }

  _onPreDestroy(): void {
    director._compScheduler.disableComp(this);
    if (this._objFlags & Flags.IsOnLoadCalled) this.onDestroy?.();
    this.unscheduleAllCallbacks();
    const { _components: siblings, _uiProps: props } = this.node;
    siblings.splice(siblings.indexOf(this), 1);
    for (const [key, value] of Object.entries(props)) if (value === this) Reflect.set(props, key, null);
  }
}
