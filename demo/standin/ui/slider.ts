import { ccclass } from '../core/decorators';
import { Vec3 } from '../core/math';
import { type EventTouch, PointerEventType } from '../input/events';
import { EventHandler } from '../scene/event-handler';
import type { Sprite } from './renderer';
import { UIComponent } from './ui-transform';

/** Horizontal only. Like the real one, it ignores touches until it has a handle. */
@ccclass('cc.Slider')
export class Slider extends UIComponent {
  handle: Sprite | null = null;
  slideEvents: EventHandler[] = [];
  private _progress = 0.1;
  private _dragging = false;

  /** Setting it emits nothing. */
  get progress(): number {
    return this._progress;
  }
  set progress(value: number) {
    this._progress = value;
    const knob = this.handle?.node;
    knob?.setPosition((value - this._box.anchorX) * this._box.width, knob.position.y);
  }

  override onEnable(): void {
    this.progress = this._progress;
    this.node.on(PointerEventType.TOUCH_START, this._onTouchBegan, this);
    this.node.on(PointerEventType.TOUCH_MOVE, this._onTouchMoved, this);
    this.node.on(PointerEventType.TOUCH_END, this._onTouchEnded, this);
    this.node.on(PointerEventType.TOUCH_CANCEL, this._onTouchEnded, this);
    this.handle?.node.on(PointerEventType.TOUCH_START, this._onHandleDragStart, this);
  }

  override onDisable(): void {
    this.node.targetOff(this);
    this.handle?.node?.targetOff(this);
  }

  _emitSlideEvent(): void {
    EventHandler.emitEvents(this.slideEvents, this);
    this.node.emit('slide', this);
  }

  private _onHandleDragStart(event: EventTouch): void {
    this._dragging = true;
    event.propagationStopped = true;
  }

  private _onTouchBegan(event: EventTouch): void {
    this._dragging = this.handle !== null;
    this._onTouchMoved(event);
  }

  private _onTouchMoved(event: EventTouch): void {
    if (!this._dragging) return;
    const { x, y } = event.getUILocation();
    const along = this._box.convertToNodeSpaceAR(new Vec3(x, y)).x / this._box.width;
    this.progress = Math.min(1, Math.max(0, along + 0.5));
    this._emitSlideEvent();
    event.propagationStopped = true;
  }

  private _onTouchEnded(event: EventTouch): void {
    this._dragging = false;
    event.propagationStopped = true;
  }
}
