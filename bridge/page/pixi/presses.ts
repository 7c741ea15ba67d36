// Sees which of the game's handlers a press really runs.
import type { Fn, PressWatch } from '../core/engine';
import { undoAll, wrap } from '../core/plant';
import type { Container, EventSystem } from './types';
import type { Wiring } from './wiring';

interface FederatedEvent {
  type: string;
  eventPhase: number;
  target: Container;
  currentTarget: Container;
}

const CAPTURING = 1;
const BUBBLING = 3;

export function watchPresses(systems: EventSystem[], wiring: Wiring): PressWatch<Container> {
  const watch: PressWatch<Container> = { ran: [], stop: () => {} };
  const signals = new Set<unknown>();
  const note = (original: Fn, boundary: unknown, args: unknown[]) => {
    const { type: own, eventPhase, target, currentTarget: node } = args[0] as FederatedEvent;
    const type = (args[1] as string | undefined) ?? own;
    if (type === 'pointerdown') watch.taker ??= target;
    const types = [eventPhase !== BUBBLING && `${type}capture`, eventPhase !== CAPTURING && type];
    for (const handler of wiring.pressHandlersFor(node, types, signals)) watch.ran.push({ node, handler });
    return original.apply(boundary, args);
  };
  watch.stop = undoAll(systems.map(({ rootBoundary }) => wrap(rootBoundary, 'notifyTarget', note)));
  return watch;
}
