// Tells what a button is for from what comes with every button, such as a click sound or a scaler.
import type { Engine, Handler, SceneNode } from '../core/engine';
import { walk } from '../core/refs';
import { handlerName } from '../core/scene';

/** Whether it is for a finger going down or up, as against the click that they make. */
const isRaw = ({ type }: Handler): boolean => /(start|end|down|up)(capture)?$/i.test(type);

export const pressHandlers = (engine: Engine, node: SceneNode): Handler[] =>
  engine.handlers(node).filter((handler) => handler.drives);

/** Each button may have its own closure of the same code. */
const codeOf = (engine: Engine, handler: Handler): string => `${handlerName(engine, handler)} ${handler.fn}`;

const SOUND = /sound|audio|sfx|playEffect|playOneShot/i;

/** Its parameters and one call make two brackets. */
const onlyPlaysSound = (code: string): boolean => SOUND.test(code) && code.split('(').length <= 3;

/** The handlers of each other button on show. A hidden one has often taken some off. */
function otherButtons(engine: Engine, button: SceneNode): Handler[][] {
  const buttons: Handler[][] = [];
  const root = engine.root();
  if (root)
    walk(engine, root, (node) => {
      if (!engine.isActive(node)) return false;
      if (node !== button && engine.interactable(node) !== undefined) buttons.push(pressHandlers(engine, node));
      return true;
    });
  return buttons;
}

/** The button's own handlers. It has at least one, if it has any handler. */
export function ownHandlers(engine: Engine, button: SceneNode): Handler[] {
  const all = pressHandlers(engine, button);
  if (new Set(all.map(({ fn }) => fn)).size < 2) return all;
  const codesOf = (handlers: Handler[]) => new Set(handlers.map((handler) => codeOf(engine, handler)));
  const others = otherButtons(engine, button);
  const [ours, theirs] = [codesOf(all), others.map(codesOf)];
  const counts = new Map<string, number>();
  for (const codes of theirs) for (const code of codes) counts.set(code, (counts.get(code) ?? 0) + 1);
  // A sound is on buttons that do different things, while a row's handler is all that the other rows do.
  const isCompanion = (code: string) => {
    const sharing = theirs.filter((codes) => codes.has(code));
    const isDifferent = (other: string) => !ours.has(other) || (counts.get(other) ?? 0) < sharing.length;
    return 2 * sharing.filter((codes) => [...codes].some(isDifferent)).length > sharing.length;
  };
  const distinct = all.filter((handler) => !isCompanion(codeOf(engine, handler)));
  const own = distinct.length > 0 ? distinct : all;
  if (own.every(isRaw)) return own;
  const acting = own.filter((handler) => !onlyPlaysSound(codeOf(engine, handler)));
  // Beside a click's handler, a finger's is the button's own only if other buttons are seen to do without it.
  const hasPeers = others.some((handlers) => !handlers.every(isRaw));
  const isOwn = (handler: Handler) => !isRaw(handler) || (hasPeers && !counts.has(codeOf(engine, handler)));
  return (acting.every(isRaw) ? own : acting).filter(isOwn);
}
