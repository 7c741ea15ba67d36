import { Vec2 } from '../core/math';
import { view } from '../render/view';
import type { Node } from '../scene/node';

export const PointerEventType = {
  TOUCH_START: 'touch-start',
  TOUCH_MOVE: 'touch-move',
  TOUCH_END: 'touch-end',
  TOUCH_CANCEL: 'touch-cancel',
  MOUSE_DOWN: 'mouse-down',
  MOUSE_MOVE: 'mouse-move',
  MOUSE_UP: 'mouse-up',
} as const;

export const TOUCH_TYPES = Object.values(PointerEventType).filter((type) => type.startsWith('touch'));
export const MOUSE_TYPES = Object.values(PointerEventType).filter((type) => type.startsWith('mouse'));

export class Event {
  static readonly CAPTURING_PHASE = 1;
  static readonly AT_TARGET = 2;
  static readonly BUBBLING_PHASE = 3;

  target: Node | null = null;
  currentTarget: Node | null = null;
  eventPhase = 0;
  propagationStopped = false;
  propagationImmediateStopped = false;

  constructor(
    public type: string,
    public bubbles = false,
  ) {}

  getType(): string {
    return this.type;
  }
}

/** A finger, in canvas pixels from the bottom left. */
export class Touch {
  private readonly _point: Vec2;
  private readonly _prevPoint: Vec2;
  private readonly _startPoint: Vec2;

  constructor(
    x: number,
    y: number,
    private _id = 0,
  ) {
    this._point = new Vec2(x, y);
    this._prevPoint = new Vec2(x, y);
    this._startPoint = new Vec2(x, y);
  }

  setTouchInfo(id: number, x: number, y: number): void {
    this._id = id;
    this._prevPoint.set(this._point);
    this._point.set(x, y);
  }

  getID(): number {
    return this._id;
  }

  getLocation(out = new Vec2()): Vec2 {
    return out.set(this._point);
  }

  getUILocation(out?: Vec2): Vec2 {
    return view._convertToUISpace(this.getLocation(out));
  }

  getStartLocation(out = new Vec2()): Vec2 {
    return out.set(this._startPoint);
  }

  getDelta(out = new Vec2()): Vec2 {
    return out.set(this._point.x - this._prevPoint.x, this._point.y - this._prevPoint.y);
  }

  getUIDelta(out?: Vec2): Vec2 {
    const delta = this.getDelta(out);
    return delta.set(delta.x / view.getScaleX(), delta.y / view.getScaleY());
  }
}

export abstract class EventPointer extends Event {
  windowId = 0;
  /** Set by a listener to let the nodes underneath have the event too. */
  preventSwallow = false;

  abstract getLocation(out?: Vec2): Vec2;

  getLocationX(): number {
    return this.getLocation().x;
  }

  getLocationY(): number {
    return this.getLocation().y;
  }

  getUILocation(out?: Vec2): Vec2 {
    return view._convertToUISpace(this.getLocation(out));
  }
}

export class EventTouch extends EventPointer {
  /** The dispatcher sets this; the constructor does not. */
  touch: Touch | null = null;
  simulate = false;

  constructor(
    private readonly _touches: Touch[],
    bubbles: boolean,
    type: string,
    private readonly _allTouches: Touch[] = [],
  ) {
    super(type, bubbles);
  }

  getTouches(): Touch[] {
    return this._touches;
  }

  getAllTouches(): Touch[] {
    return this._allTouches;
  }

  getID(): number | null {
    return this.touch?.getID() ?? null;
  }

  getLocation(out?: Vec2): Vec2 {
    return this.touch?.getLocation(out) ?? new Vec2();
  }

  getDelta(out?: Vec2): Vec2 {
    return this.touch?.getDelta(out) ?? new Vec2();
  }

  getUIDelta(out?: Vec2): Vec2 {
    return this.touch?.getUIDelta(out) ?? new Vec2();
  }
}

export class EventMouse extends EventPointer {
  private readonly _point = new Vec2();

  setLocation(x: number, y: number): void {
    this._point.set(x, y);
  }

  getLocation(out = new Vec2()): Vec2 {
    return out.set(this._point);
  }
}

export class EventKeyboard extends Event {
  constructor(
    public keyCode: number,
    type: string,
  ) {
    super(type);
  }
}
