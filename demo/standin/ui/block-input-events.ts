import { ccclass } from '../core/decorators';
import { type Event, MOUSE_TYPES, PointerEventType } from '../input/events';
import { Component } from '../scene/component';

const BLOCKED = [PointerEventType.TOUCH_START, PointerEventType.TOUCH_MOVE, PointerEventType.TOUCH_END, ...MOUSE_TYPES];

function stop(event: Event): void {
  event.propagationStopped = true;
}

/** Listening is what blocks: the node claims the touch, and then keeps it from its ancestors too. */
@ccclass('cc.BlockInputEvents')
export class BlockInputEvents extends Component {
  override onEnable(): void {
    for (const type of BLOCKED) this.node.on(type, stop, this);
  }

  override onDisable(): void {
    this.node.targetOff(this);
  }
}
