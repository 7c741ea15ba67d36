import { type Callback, CallbacksInvoker } from '../core/callbacks';
import { type Event, EventMouse, EventTouch, PointerEventType } from './events';
import { dispatchMouse, dispatchTouch } from './pointer';

/** Global listeners. They hear a pointer event only if no node took it. */
export class Input {
  static readonly EventType = {
    ...PointerEventType,
    KEY_DOWN: 'keydown',
    KEY_PRESSING: 'key-pressing',
    KEY_UP: 'keyup',
  } as const;

  readonly _eventTarget = new CallbacksInvoker();

  on<F extends Callback>(type: string, callback: F, target?: unknown): F {
    return this._eventTarget.on(type, callback, target);
  }

  once<F extends Callback>(type: string, callback: F, target?: unknown): F {
    return this._eventTarget.once(type, callback, target);
  }

  off(type: string, callback?: Callback, target?: unknown): void {
    this._eventTarget.off(type, callback, target);
  }

  _emitEvent(event: Event): void {
    if (event instanceof EventTouch && event.touch && dispatchTouch(event, event.touch)) return;
    if (event instanceof EventMouse && dispatchMouse(event)) return;
    this._eventTarget.emit(event.type, event);
  }
}

export const input = new Input();
