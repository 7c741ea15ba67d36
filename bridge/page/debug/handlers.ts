// Tells what a button is for from what comes with every button, such as a click sound or a scaler.
import type { Engine, Handler, SceneNode } from '../core/engine';
import { walk } from '../core/refs';
import { handlerName } from '../core/scene';

/** The events of a finger going down or up, as against the click that they make. */
const RAW_EVENT = /(start|end|down|up)(capture)?$/i;

export const pressHandlers = (engine: Engine, node: SceneNode): Handler[] =>
  engine.handlers(node).filter((handler) => handler.drives);

/** Each button may have its own closure of the same code. */
const codeOf = (engine: Engine, handler: Handler): string => `${handlerName(engine, handler)} ${handler.fn}`;

/** The code that each of the scene's other buttons runs. */
function otherButtons(engine: Engine, button: SceneNode): Set<string>[] {
  const buttons: Set<string>[] = [];
  const root = engine.root();
  if (root)
    walk(engine, root, (node) => {
      const handlers = node === button || engine.interactable(node) === undefined ? [] : pressHandlers(engine, node);
      if (handlers.length > 0) buttons.push(new Set(handlers.map((handler) => codeOf(engine, handler))));
    });
  return buttons;
}

/** The button's own handlers. It has at least one, if it has any handler. */
export function ownHandlers(engine: Engine, button: SceneNode): Handler[] {
  const all = pressHandlers(engine, button);
  if (new Set(all.map(({ fn }) => fn)).size < 2) return all;
  const others = otherButtons(engine, button);
  const counts = new Map<string, number>();
  for (const codes of others) for (const code of codes) counts.set(code, (counts.get(code) ?? 0) + 1);
  const isShared = (handler: Handler) => counts.has(codeOf(engine, handler));
  // A sound is on buttons that do different things. A row's handler is all that the other rows do.
  const isCompanion = (handler: Handler) => {
    const code = codeOf(engine, handler);
    const sharing = others.filter((codes) => codes.has(code));
    const isRarer = (other: string) => (counts.get(other) ?? 0) < sharing.length;
    const differs = (codes: Set<string>) => [...codes].some((other) => isRarer(other) || !ours.has(other));
    return 2 * sharing.filter(differs).length > sharing.length;
  };
  const ours = new Set(all.map((handler) => codeOf(engine, handler)));
  const distinct = all.filter((handler) => !isCompanion(handler));
  const own = distinct.length > 0 ? distinct : all;
  if (own.every(({ type }) => RAW_EVENT.test(type))) return own;
  return own.filter((handler) => !RAW_EVENT.test(handler.type) || (others.length > 0 && !isShared(handler)));
}
