import { type Callback, CallbacksInvoker } from '../core/callbacks';
import type { Node } from '../scene/node';
import { Event, MOUSE_TYPES, TOUCH_TYPES } from './events';

/** One node's listeners, and the capture and bubble walk that starts from it. */
export class NodeEventProcessor {
  capturingTarget: CallbacksInvoker | null = null;
  bubblingTarget: CallbacksInvoker | null = null;
  claimedTouchIdList: number[] = [];
  isPaused = false;

  constructor(readonly node: Node) {}

  get isEnabled(): boolean {
    return this.node.activeInHierarchy && !this.isPaused;
  }

  get shouldHandleEventTouch(): boolean {
    return TOUCH_TYPES.some((type) => this.hasEventListener(type));
  }

  get shouldHandleEventMouse(): boolean {
    return MOUSE_TYPES.some((type) => this.hasEventListener(type));
  }

  listeners(capture: boolean): CallbacksInvoker {
    const phase = capture ? 'capturingTarget' : 'bubblingTarget';
    this[phase] ??= new CallbacksInvoker();
    return this[phase];
  }

  hasEventListener(type: string, callback?: Callback, target?: unknown): boolean {
    return Boolean(
      this.bubblingTarget?.hasEventListener(type, callback, target) ||
        this.capturingTarget?.hasEventListener(type, callback, target),
    );
  }

  dispatchEvent(event: Event): void {
    event.target = this.node;
    event.eventPhase = Event.CAPTURING_PHASE;
    if (!this._tellAncestors(event, 'capturingTarget')) return;

    event.eventPhase = Event.AT_TARGET;
    event.currentTarget = this.node;
    this.capturingTarget?.emit(event.type, event);
    if (!event.propagationImmediateStopped) this.bubblingTarget?.emit(event.type, event);
    if (event.propagationStopped || !event.bubbles) return;

    event.eventPhase = Event.BUBBLING_PHASE;
    this._tellAncestors(event, 'bubblingTarget');
  }

  /** Returns false if one of them stopped the event. */
  private _tellAncestors(event: Event, phase: 'capturingTarget' | 'bubblingTarget'): boolean {
    const listening: Node[] = [];
    for (let node = this.node.parent; node; node = node.parent) {
      if (node.eventProcessor[phase]?.hasEventListener(event.type)) listening.push(node);
    }
    if (phase === 'capturingTarget') listening.reverse();
    for (const node of listening) {
      event.currentTarget = node;
      node.eventProcessor?.[phase]?.emit(event.type, event);
      if (event.propagationStopped) return false;
    }
    return true;
  }
}
