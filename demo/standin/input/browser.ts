import { EventKeyboard, EventMouse, EventTouch, Touch } from './events';
import { Input, input } from './input';
import { keyCodeOf } from './keys';

const Type = Input.EventType;
const touches = new Map<number, Touch>();

function emitTouch(type: string, id: number, [x, y]: [number, number]): void {
  const touch = touches.get(id) ?? new Touch(x, y, id);
  touch.setTouchInfo(id, x, y);
  if (type === Type.TOUCH_END || type === Type.TOUCH_CANCEL) touches.delete(id);
  else touches.set(id, touch);
  const event = new EventTouch([touch], false, type, [...touches.values()]);
  event.touch = touch;
  input._emitEvent(event);
}

/** Turns DOM events into engine events, at once and not at the next frame. The mouse is also touch 0. */
export function listenToBrowser(canvas: HTMLCanvasElement): void {
  const locate = (at: { clientX: number; clientY: number }): [number, number] => {
    const box = canvas.getBoundingClientRect();
    return [
      ((at.clientX - box.left) * canvas.width) / box.width,
      ((box.bottom - at.clientY) * canvas.height) / box.height,
    ];
  };

  const onMouse = (type: string, touchType: string) => (dom: MouseEvent) => {
    dom.stopPropagation();
    if (dom.target === canvas) dom.preventDefault();
    if (type === Type.MOUSE_DOWN) canvas.focus();
    const point = locate(dom);
    if (type !== Type.MOUSE_MOVE || touches.has(0)) emitTouch(touchType, 0, point);
    const event = new EventMouse(type);
    event.setLocation(...point);
    input._emitEvent(event);
  };
  canvas.addEventListener('mousedown', onMouse(Type.MOUSE_DOWN, Type.TOUCH_START));
  canvas.addEventListener('mousemove', onMouse(Type.MOUSE_MOVE, Type.TOUCH_MOVE));
  canvas.addEventListener('mouseup', onMouse(Type.MOUSE_UP, Type.TOUCH_END));
  window.addEventListener('mouseup', onMouse(Type.MOUSE_UP, Type.TOUCH_END));

  const onTouch = (type: string) => (dom: TouchEvent) => {
    // Otherwise the browser would follow the tap with a click.
    if (dom.cancelable) dom.preventDefault();
    for (const finger of dom.changedTouches) emitTouch(type, finger.identifier, locate(finger));
  };
  canvas.addEventListener('touchstart', onTouch(Type.TOUCH_START));
  canvas.addEventListener('touchmove', onTouch(Type.TOUCH_MOVE));
  canvas.addEventListener('touchend', onTouch(Type.TOUCH_END));
  canvas.addEventListener('touchcancel', onTouch(Type.TOUCH_CANCEL));

  const emitKey = (type: string, dom: KeyboardEvent) => input._emitEvent(new EventKeyboard(keyCodeOf(dom), type));
  canvas.addEventListener('keydown', (dom) => emitKey(dom.repeat ? Type.KEY_PRESSING : Type.KEY_DOWN, dom));
  canvas.addEventListener('keyup', (dom) => emitKey(Type.KEY_UP, dom));
}
