import type { Engine, Point, SceneNode, Undo } from './engine';
import { Failure } from './failure';
import { canvasesOf, Reach } from './reach';
import { walkScene } from './scene';
import { later } from './time';

const EVENTS = ['pointerdown', 'mousedown', 'touchstart', 'pointerup', 'mouseup', 'touchend', 'click'];
/** The click event follows the release, and must be swallowed too. */
const CLICK_LAG_MS = 100;

/** The button under a point, else the last thing drawn there, else the last node whose box is there. */
function nodeAt(engine: Engine, canvas: HTMLCanvasElement, at: Point): string | undefined {
  const reach = new Reach(engine);
  const receiver = reach.touches.receiver(at);
  if (receiver && engine.interactable(receiver) !== undefined) return reach.refs.find(receiver);
  let drawn: SceneNode | undefined;
  let boxed: SceneNode | undefined;
  walkScene(engine, false, (node) => {
    const box = engine.canvas(node) === canvas && reach.bounds(node);
    if (!box || at.x < box.x || at.y < box.y || at.x > box.x + box.width || at.y > box.y + box.height) return;
    if (engine.textOf(node) || reach.touches.covers(node, at)) drawn = node;
    boxed = node;
  });
  const found = drawn ?? receiver ?? boxed;
  return found && reach.refs.find(found);
}

/** Lets a person point at a node. The game does not get that click. */
export class Picker {
  cancel: Undo = () => {};

  pick(engine: Engine): Promise<{ ref: string }> {
    this.cancel();
    return new Promise((resolve, reject) => {
      const listening = new AbortController();
      this.cancel = () => {
        listening.abort();
        reject(new Failure('canceled', 'the pick was given up'));
      };
      let isReleased = false;
      const swallow = (event: Event) => {
        // The next press is the game's, however soon it comes.
        if (isReleased && event.type === 'pointerdown') return listening.abort();
        const canvas = canvasesOf(engine).find((each) => each === event.target);
        if (!canvas) return;
        event.stopImmediatePropagation();
        if (!(event instanceof PointerEvent) || event.type !== 'pointerup') return;
        isReleased = true;
        later(() => listening.abort(), CLICK_LAG_MS);
        const ref = nodeAt(engine, canvas, { x: event.clientX, y: event.clientY });
        this.cancel = () => {};
        if (ref) resolve({ ref });
        else reject(new Failure('not-found', 'there is no node at that point'));
      };
      for (const type of EVENTS) window.addEventListener(type, swallow, { capture: true, signal: listening.signal });
    });
  }
}
