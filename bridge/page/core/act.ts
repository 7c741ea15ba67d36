// Operations that run the game's code.
import type { Drove, Engine, Handler, Point, PressWatch, SceneNode } from './engine';
import { Failure, inGame, quote } from './failure';
import { refuseCopy } from './names';
import { isShown, Refs, walk } from './refs';
import { findMember, findNode, findPlace, follow, functionAt, isObject, read, type Selector, textIn } from './resolve';
import { errorText, valueResult } from './values';

/** Collects the texts of uncaught errors until the function that it returns is called. */
export function collectThrown(): () => string[] {
  const thrown: string[] = [];
  const note = (event: ErrorEvent) => thrown.push(errorText(event.error ?? event.message));
  window.addEventListener('error', note, true);
  return () => {
    window.removeEventListener('error', note, true);
    return thrown;
  };
}

/** Runs steps as the browser runs listeners: a throw is uncaught, as under a player's finger, and the next step still runs. */
function runAsListeners(steps: (() => void)[]): string[] {
  const target = new EventTarget();
  for (const step of steps) target.addEventListener('run', () => step());
  const thrown = collectThrown();
  target.dispatchEvent(new Event('run'));
  return thrown();
}

export interface Wiring {
  fired: number;
  drove: Drove[] | 'nothing';
}

function wiringOf(handlers: Handler[]): Wiring {
  const kinds = handlers.flatMap((handler) => handler.drives ?? []);
  return { fired: kinds.length, drove: kinds.length > 0 ? [...new Set(kinds)] : 'nothing' };
}

/**
 * What ran, of a node's handlers if it has any and else of all that the touch met.
 * `takenBy` names the node that got the touch, unless that is the one that was meant.
 */
export function whatRan(engine: Engine, { ran, taker }: PressWatch<SceneNode>, meant?: Meant) {
  const isMeant = (node: SceneNode | undefined) => !meant || !node || meant.family.has(node);
  const counted = ran.filter(({ node, handler }) =>
    meant?.listens
      ? node && (meant.own.has(node) || (isMeant(node) && isMeant(taker) && meant.wired.has(handler.fn)))
      : isMeant(node),
  );
  const takenBy = taker && !isMeant(taker) ? new Refs(engine).find(taker) : undefined;
  return { ...wiringOf(counted.map(({ handler }) => handler)), takenBy };
}

/** A node as it is before a press, which may take it out of the scene. */
export interface Meant {
  /** It, its ancestors and its descendants. */
  family: Set<SceneNode>;
  /** Those whose handlers are its own: it and its descendants. */
  own: Set<SceneNode>;
  /** Its handlers, of which a list's is on the list. */
  wired: Set<unknown>;
  listens: boolean;
}

export function meaning(engine: Engine, node: SceneNode): Meant {
  const own = new Set([node]);
  walk(engine, node, (child) => own.add(child));
  const family = new Set(own);
  for (let at = engine.parent(node); at; at = engine.parent(at)) family.add(at);
  const wired = new Set<unknown>(engine.handlers(node).map(({ fn }) => fn));
  return { family, own, wired, listens: engine.interactable(node) !== undefined };
}

function notAButton(engine: Engine, node: SceneNode, refs: Refs): Failure {
  const next =
    engine.touchHandlers(node).length > 0
      ? 'the game listens further up or globally, so use'
      : 'if the game listens globally, use';
  return new Failure('not-a-button', `${refs.of(node)} has no button and no listener; ${next} press --real`, () => {
    const family = [engine.parent(node), ...engine.children(node)];
    return family.flatMap((near) => (near && engine.interactable(near) !== undefined ? (refs.find(near) ?? []) : []));
  });
}

/** Checks a press, and returns what it will drive and how to carry it out. */
export function planPress(engine: Engine, sel: Selector, force: boolean) {
  const node = findNode(engine, sel, { pressable: true });
  const refs = new Refs(engine);
  const ref = refs.of(node);
  const interactable = engine.interactable(node);
  if (interactable === undefined) throw notAButton(engine, node, refs);
  if (!force && !isShown(engine, node))
    throw new Failure('unreachable', `${ref} is inactive; open what holds it first, or use --force`);
  if (!force && !interactable) throw new Failure('disabled', `${ref} is disabled; --force presses it anyway`);
  if (!force && engine.isMuted?.(node))
    throw new Failure('disabled', `the events of ${ref} are paused; --force presses it anyway`);
  const touches = engine.touchMap();
  const text = sel.text === undefined ? undefined : textIn(engine, node, sel.text);
  const at: Point | null = (text && touches.pointAt(text, 0.5, 0.5)) ?? touches.pointAt(node, 0.5, 0.5);
  const run = () => {
    const [watch, meant] = [engine.watchPresses(), meaning(engine, node)];
    const thrown = runAsListeners(engine.pressSteps(node, at, force));
    watch.stop();
    return { ref, ...whatRan(engine, watch, meant), thrown };
  };
  return { node, ref, run };
}

export function get(engine: Engine, { sel }: { sel: Selector }) {
  const place = findPlace(engine, sel);
  return { ref: place.ref(), ...valueResult(engine, read(place)) };
}

export function planCall(engine: Engine, sel: Selector, args: unknown[]) {
  const missing = (error: unknown) => {
    const isMethod =
      error instanceof Failure &&
      error.reason === 'no-member' &&
      error.message.endsWith(quote(sel.member?.at(-1)?.name ?? ''));
    return isMethod ? new Failure('no-method', error.message, () => error.toJSON().suggestions ?? []) : error;
  };
  try {
    const place = findMember(engine, sel);
    const method = functionAt(place);
    if (Object.hasOwn(place.owner, 'constructor') && typeof place.owner !== 'function') {
      throw new Failure(
        'bad-selector',
        `${place.ref()} needs an instance; name its node, as in Canvas/Mgr:${place.ref()}`,
      );
    }
    return { ref: place.ref(), run: () => inGame(() => method.apply(place.owner, args)) };
  } catch (error) {
    throw missing(error);
  }
}

export function planSet(engine: Engine, sel: Selector, value: unknown) {
  const place = findMember(engine, sel);
  refuseCopy(place);
  const { owner, key } = place;
  const run = () => {
    if (owner instanceof Map && owner.has(key)) owner.set(key, value);
    else if (!inGame(() => engine.input(owner, key, value))) {
      const coerced = coerce(engine, place, value);
      if (!inGame(() => Reflect.set(owner, key, coerced)))
        throw new Failure('unsupported', `${place.ref()} is read-only`);
    }
    return read(place);
  };
  return { ref: place.ref(), run };
}

/** Gives a value from JSON the kind that the field has now. */
function coerce(engine: Engine, place: ReturnType<typeof findMember>, value: unknown): unknown {
  const present = read(place);
  if (typeof present === 'string' && typeof value === 'number') return String(value);
  const parts = isObject(present) && engine.valueParts(present);
  if (!parts || !isObject(value)) return value;
  for (const part of Object.keys(value)) follow(present, [{ name: part }], place.ref);
  const kept = parts.map((part) => [part, read({ owner: present, key: part })]);
  return Object.assign(Reflect.construct(present.constructor, []), Object.fromEntries(kept), value);
}
