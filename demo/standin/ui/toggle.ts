import { ccclass } from '../core/decorators';
import { EventHandler } from '../scene/event-handler';
import { Button } from './button';
import type { Sprite } from './renderer';

@ccclass('cc.Toggle')
export class Toggle extends Button {
  static override readonly EventType = { CLICK: 'click', TOGGLE: 'toggle' };

  checkEvents: EventHandler[] = [];
  checkMark: Sprite | null = null;
  private _isChecked = true;

  get isChecked(): boolean {
    return this._isChecked;
  }
  set isChecked(value: boolean) {
    if (value === this._isChecked) return;
    this.setIsCheckedWithoutNotify(value);
    this.node.emit(Toggle.EventType.TOGGLE, this);
    EventHandler.emitEvents(this.checkEvents, this);
  }

  setIsCheckedWithoutNotify(value: boolean): void {
    this._isChecked = value;
    if (this.checkMark) this.checkMark.node.active = value;
  }

  override onEnable(): void {
    super.onEnable();
    this.setIsCheckedWithoutNotify(this._isChecked);
    this.node.on(Toggle.EventType.CLICK, this._internalToggle, this);
  }

  protected _internalToggle(): void {
    this.isChecked = !this.isChecked;
  }
}
