import { ccclass } from '../core/decorators';
import { type EventTouch, PointerEventType } from '../input/events';
import { EventHandler } from '../scene/event-handler';
import { UIComponent } from './ui-transform';

@ccclass('cc.Button')
export class Button extends UIComponent {
  static readonly EventType = { CLICK: 'click' };

  clickEvents: EventHandler[] = [];
  _pressed = false;
  private _interactable = true;

  /** When false the button still claims touches, but lets them bubble. */
  get interactable(): boolean {
    return this._interactable;
  }
  set interactable(value: boolean) {
    this._interactable = value;
    if (!value) this._pressed = false;
  }

  override onEnable(): void {
    this.node.on(PointerEventType.TOUCH_START, this._onTouchBegan, this);
    this.node.on(PointerEventType.TOUCH_MOVE, this._onTouchMove, this);
    this.node.on(PointerEventType.TOUCH_END, this._onTouchEnded, this);
    this.node.on(PointerEventType.TOUCH_CANCEL, this._onTouchCancel, this);
  }

  override onDisable(): void {
    this._pressed = false;
    this.node.targetOff(this);
  }

  protected _onTouchBegan(event?: EventTouch): void {
    if (!this._interactable || !this.enabledInHierarchy) return;
    this._pressed = true;
    if (event) event.propagationStopped = true;
  }

  protected _onTouchMove(event?: EventTouch): void {
    if (this._pressed && event) event.propagationStopped = true;
  }

  protected _onTouchEnded(event?: EventTouch): void {
    if (!this._interactable || !this.enabledInHierarchy) return;
    if (this._pressed) {
      EventHandler.emitEvents(this.clickEvents, event);
      // A handler that changes the scene destroys this button on the spot.
      this.node?.emit(Button.EventType.CLICK, this);
    }
    this._pressed = false;
    if (event) event.propagationStopped = true;
  }

  protected _onTouchCancel(): void {
    this._pressed = false;
  }
}
