// How a PixiJS node reaches the game's code.
import type { Fn, Handler } from '../core/engine';
import { mentions } from '../core/source';
import { lineOf, takesEvents } from './tree';
import type { Container } from './types';
import { facesOf, isSwitcher, type Widgets, wholeOf } from './widgets';

export type Pointer = 'mouse' | 'touch';

const PRESS_TYPES: Record<Pointer, string[]> = {
  mouse: ['pointerdown', 'pointerup', 'pointertap', 'mousedown', 'mouseup', 'click'],
  touch: ['pointerdown', 'pointerup', 'pointertap', 'touchstart', 'touchend', 'tap'],
};
const ANY_PRESS = new Set([...PRESS_TYPES.mouse, ...PRESS_TYPES.touch]);
/** The events that are looked for as properties too, as in node.onclick. */
const PROPERTIES = [...ANY_PRESS, 'pointerover', 'pointerout', 'pointermove', 'pointerupoutside', 'wheel'].map(
  (type) => [type, `on${type}`] as const,
);
const PRESS_PROPERTIES = /* @__PURE__ */ Array.from(ANY_PRESS, (type) => `on${type}`);
const STOPS = /\bstop(Immediate)?Propagation\b/;

const eventOf = ({ type }: Handler): string => type.replace(/capture$/, '');

export const devicePointer = (): Pointer =>
  /Android|iPhone|iPad|Mobile/.test(navigator.userAgent) ? 'touch' : 'mouse';

function propertyListeners(node: Container): Handler[] {
  return PROPERTIES.flatMap(([type, key]) =>
    typeof node[key] === 'function' ? [{ type, fn: node[key] as Fn, self: node }] : [],
  );
}

function emitterListeners(node: Container): Handler[] {
  return Object.entries(node._events).flatMap(([type, entries]) =>
    [entries ?? []].flat().map(({ fn, context }) => ({ type, fn, self: context })),
  );
}

const listenersOf = (node: Container): Handler[] => [...propertyListeners(node), ...emitterListeners(node)];

const hasPressProperty = (node: Container): boolean => PRESS_PROPERTIES.some((key) => node[key]);

export class Wiring {
  constructor(
    private readonly widgets: Widgets,
    private readonly notifiesPassiveNodes: (node: Container) => boolean,
  ) {}

  /** Whether a listener of its may be called for a press that passes through it. */
  hears(node: Container): boolean {
    return takesEvents(node) || (hasPressProperty(node) && this.notifiesPassiveNodes(node));
  }

  /** Whether an event can be aimed at the node, or at a part of it that passes the event on. */
  private isEnabled(node: Container): boolean {
    const holdsTarget = (at: Container): boolean =>
      takesEvents(at) || (at.eventMode !== 'none' && at.interactiveChildren === true && at.children.some(holdsTarget));
    return this.hears(node) && holdsTarget(node);
  }

  /** The node that a press on this one is aimed at. */
  faceOf(node: Container): Container {
    return facesOf(node)[0] ?? node;
  }

  private pressListeners(node: Container): Handler[] {
    const mayListen = node._eventsCount > 0 || hasPressProperty(node);
    return mayListen ? listenersOf(node).filter((listener) => ANY_PRESS.has(eventOf(listener))) : [];
  }

  /** The device's own, unless the node listens to the other kind only. */
  pointerFor(node: Container): Pointer {
    const usual = devicePointer();
    const events = this.pressListeners(node).map(eventOf);
    if (events.length === 0 || events.some((event) => PRESS_TYPES[usual].includes(event))) return usual;
    return usual === 'mouse' ? 'touch' : 'mouse';
  }

  interactable(node: Container): boolean | undefined {
    const face = this.faceOf(node);
    if (face !== node) return this.isDecoration(node) ? undefined : takesEvents(face);
    const listeners = this.pressListeners(node);
    if (listeners.length === 0 || wholeOf(node) !== node) return undefined;
    // A ScrollBox listens in order to scroll.
    const scrolls = 'renderAllItems' in node && listeners.every((listener) => this.widgets.ownerOf(node, listener));
    return scrolls ? undefined : this.isEnabled(node);
  }

  /** A Switcher that nothing listens to, as the icon of a button, is part of that button. */
  private isDecoration(node: Container): boolean {
    return (
      isSwitcher(node) &&
      this.handlers(node).length === 0 &&
      lineOf(node.parent).some((above) => above.parent && this.pressListeners(above).length > 0)
    );
  }

  private ownHandlers(node: Container, pointer: Pointer): Handler[] {
    const drives = (listener: Handler) => PRESS_TYPES[pointer].includes(eventOf(listener));
    const listeners = listenersOf(node);
    // A signal is listed once, so the listeners that a press runs go first.
    const seen = new Set<unknown>();
    const behind = (listener: Handler) => this.widgets.gameHandlers(node, listener, seen);
    return [
      ...listeners
        .filter(drives)
        .flatMap(behind)
        .map((handler): Handler => ({ ...handler, drives: 'pointer' })),
      ...listeners.filter((listener) => !drives(listener)).flatMap(behind),
    ];
  }

  handlers(node: Container): Handler[] {
    const pointer = this.pointerFor(node);
    return [...new Set([this.faceOf(node), node])].flatMap((part) => this.ownHandlers(part, pointer));
  }

  /** The game's handlers that a node runs when it is told of these events of a press. `seen` has the signals that have been listed. */
  pressHandlersFor(node: Container, types: unknown[], seen: Set<unknown>): Handler[] {
    return (this.hears(node) ? this.pressListeners(node) : [])
      .filter(({ type }) => types.includes(type))
      .flatMap((listener) => this.widgets.gameHandlers(node, listener, seen))
      .map((handler) => ({ ...handler, drives: 'pointer' }));
  }

  /** The game's handlers on the way that a real press on the target bubbles. */
  bubblingHandlers(target: Container | undefined): Handler[] {
    return lineOf(target)
      .filter((node) => this.hears(node))
      .flatMap((node) => this.ownHandlers(node, devicePointer()).filter((handler) => handler.drives));
  }

  /** The node whose handler may stop a press on the target before it gets to the listener, which is or holds the target. */
  stopper(target: Container, listener: Container): Container | undefined {
    const wanted = this.pressListeners(listener).map(eventOf);
    const runEarlier = (node: Container): Handler[] => {
      if (!lineOf(listener).includes(node)) return listenersOf(node);
      // A property is called in the capturing phase too.
      return [...propertyListeners(node), ...emitterListeners(node).filter(({ type }) => type.endsWith('capture'))];
    };
    const mayStop = (node: Container) =>
      runEarlier(node)
        .filter((each) => (wanted.length > 0 ? wanted : PRESS_TYPES[devicePointer()]).includes(eventOf(each)))
        .some((each) => this.widgets.gameHandlers(node, each).some((handler) => mentions(handler, STOPS)));
    return lineOf(target).find((node) => node !== listener && this.hears(node) && mayStop(node));
  }
}
