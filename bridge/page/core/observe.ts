// What waits, timelines and pixel checks ask of the scene.
import type { Engine, Undo } from './engine';
import { attempt, Failure } from './failure';
import { Reach } from './reach';
import { isShown } from './refs';
import { findClass, findNode, findPlace, isObject, read, type Selector } from './resolve';
import { clock, frames, later, nextFrame } from './time';
import { valueResult } from './values';

interface Wanted {
  sel: Selector;
  equals?: unknown;
  gone?: boolean;
}

function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) {
    // A label's "70" is the 70 that a command line gives.
    return a === b || (typeof a === 'string' && typeof b === 'number' && a === String(b));
  }
  const entries = Object.entries(a);
  return (
    entries.length === Object.keys(b).length &&
    entries.every(([key, value]) => isSame(value, (b as Record<string, unknown>)[key]))
  );
}

/** Whether a miss is of something that could never have been there: an unknown class, or a member of a node or component. */
function isMisspelt(engine: Engine, sel: Selector, miss: Failure): boolean {
  const steps = sel.member ?? [];
  if (miss.reason === 'no-component') return attempt(() => findClass(engine, steps, sel.file)) instanceof Failure;
  const owner = miss.reason === 'no-member' && attempt(() => findPlace(engine, { ...sel, member: steps.slice(0, -1) }));
  if (!owner || owner instanceof Failure || steps.at(-1)?.name === undefined) return false;
  // Entries come and go in a plain object or a Map, and fields do not in an instance of a class.
  const value = read(owner);
  return (
    isObject(value) &&
    !(value instanceof Map) &&
    ![null, {}.constructor.prototype].includes(Object.getPrototypeOf(value))
  );
}

/** Whether what wait_for waits for holds, and if not, how things stand. */
export function holds(engine: Engine, wanted: Wanted) {
  const place = attempt(() => findPlace(engine, wanted.sel));
  if (place instanceof Failure) {
    if (wanted.gone && isMisspelt(engine, wanted.sel, place))
      throw new Failure(
        'bad-selector',
        `${place.message}, so --gone would hold whatever the game did`,
        () => place.toJSON().suggestions ?? [],
      );
    if (wanted.gone && ['not-found', 'no-component', 'no-member'].includes(place.reason)) return { holds: true };
    throw place;
  }
  const ref = place.ref();
  if (place.key === undefined) {
    const node = engine.nodeOf(place.owner);
    const there = node !== null && isShown(engine, node) && engine.geometry(node).opacity > 0;
    if (there && !wanted.gone && engine.isStarting?.(node)) return { ref, holds: false, state: 'about to start' };
    return { ref, holds: there !== (wanted.gone === true), state: there ? 'shown' : 'inactive or hidden' };
  }
  const present = read(place);
  const { value } = valueResult(engine, present);
  const matches = 'equals' in wanted ? isSame(value, wanted.equals) : Boolean(present);
  return { ref, value, holds: matches !== (wanted.gone === true), state: JSON.stringify(value).slice(0, 200) };
}

/** The value of each selector: for a node, whether it is shown. */
export function sample(engine: Engine, { sels }: { sels: Selector[] }) {
  const values = sels.map((sel) => {
    const place = attempt(() => findPlace(engine, sel));
    if (place instanceof Failure) return { $type: 'missing', text: place.message };
    return sel.member ? valueResult(engine, read(place)).value : isShown(engine, place.owner);
  });
  return { values };
}

/** Where a node is on screen, or why it is not. */
export function boundsOf(engine: Engine, { sel }: { sel: Selector }) {
  const node = findNode(engine, sel);
  const reach = new Reach(engine);
  const ref = reach.refs.of(node);
  if (!isShown(engine, node)) return { ref, why: 'inactive' };
  // A container often has no size of its own.
  const boxes = [node, ...engine.children(node)]
    .flatMap((part) => reach.bounds(part) ?? [])
    .filter((box) => box.width > 0 && box.height > 0);
  if (boxes.length === 0) return { ref, why: 'off screen' };
  const least = (pick: (box: (typeof boxes)[number]) => number) =>
    boxes.reduce((low, box) => Math.min(low, pick(box)), Number.POSITIVE_INFINITY);
  const corners = [
    { x: least((box) => box.x), y: least((box) => box.y) },
    { x: -least((box) => -box.x - box.width), y: -least((box) => -box.y - box.height) },
  ];
  return { ref, corners, why: engine.geometry(node).opacity === 0 ? 'transparent' : undefined };
}

/** Gets a change onto the screen. A game that is seeded or held does not go on for that. */
export async function repaint(engine: Engine): Promise<void> {
  if (clock) clock.show(engine.redraw, true);
  else if (frames.areHeld) engine.redraw();
  else await nextFrame(engine);
}

const CONCEALED_AT_MOST_MS = 5000;

/** Takes a node out of the picture for a moment, to see what it adds. */
export class Concealer {
  private undo: Undo | undefined;
  private timer = 0;

  conceal(engine: Engine, { sel }: { sel: Selector }) {
    this.reveal();
    this.undo = engine.conceal?.(findNode(engine, sel));
    this.timer = later(() => this.reveal(), CONCEALED_AT_MOST_MS);
  }

  reveal(): void {
    clearTimeout(this.timer);
    this.undo?.();
    this.undo = undefined;
  }
}

/** What doctor needs to know of the page. */
export function vitals(engine: Engine | null) {
  const gl = document.createElement('canvas').getContext('webgl');
  gl?.getExtension('WEBGL_lose_context')?.loseContext();
  const canvas = engine?.canvas();
  return {
    webgl: gl !== null,
    frames: engine?.frameCount(),
    assetsPending: engine?.assetsPending(),
    canvas: canvas ? `${canvas.clientWidth}x${canvas.clientHeight}` : undefined,
  };
}
