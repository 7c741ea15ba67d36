// What @pixi/ui puts between a pointer event and the game's code.
import type { Bag, Fn, Handler } from '../core/engine';
import { unplanted } from '../core/plant';
import { isObject, lookUp } from '../core/resolve';
import { mentions } from '../core/source';
import type { Classes } from './classes';
import { lineOf } from './tree';
import type { Container, Signal, SignalLink } from './types';

/** A Button's listeners, each with the signal that it emits and the method that a subclass may override. */
const BUTTON_STEPS = [
  ['processDown', 'onDown', 'down'],
  ['processUp', 'onUp', 'up'],
  ['processPress', 'onPress', 'press'],
  ['processUpOut', 'onUpOut', 'upOut'],
  ['processOver', 'onHover', 'hover'],
  ['processOut', 'onOut', 'out'],
] as const;

/** In the first releases, such as 0.5, a FancyButton has a helper whose closures lead to its signals. */
const EARLY_SIGNALS: Record<string, string | undefined> = {
  pointerdown: 'onDown',
  pointerup: 'onUp',
  pointertap: 'onPress',
  pointerupoutside: 'onUpOut',
  pointerover: 'onHover',
  pointerout: 'onOut',
};

/** The other widgets' signals, with what the code that leads to each looks like. */
const SIGNALS = Object.entries({
  onChange: /\.(onChange\b|checked ?=[^=])/,
  onCheck: /\.onCheck\b/,
  onUpdate: /\.(onUpdate\b|value[12]? ?=[^=])/,
  onSelect: /\.onSelect\b/,
  onClose: /\.onClose\b/,
});

/** A game may well write so short a function itself, as in () => this.close(). */
const DISTINCTIVE_LENGTH = 30;

function callbacksOf(signal: Signal | undefined): Fn[] {
  const links: SignalLink[] = [...(signal?.links ?? [])];
  for (let link = signal?.head?.next; link && link !== signal?.head; link = link.next) links.push(link);
  return links.flatMap(({ enabled, callback }) => (enabled && callback) || []);
}

const isSlider = (node: object): boolean => 'createSlider' in node && 'startUpdate' in node;

export const isSwitcher = (node: Container): boolean => 'forceSwitch' in node && 'handleEvents' in node;

/** The inner nodes that take a widget's events for it, the main one first. */
export function facesOf(node: Container): Container[] {
  if (node.children.length === 0) return [];
  const knobs = () => [node._slider1, node._slider2].map((holder) => (holder as Container | undefined)?.children[0]);
  // Before @pixi/ui 2, a CheckBox keeps its text in `label`.
  const caption = () => typeof node.label === 'object' && node.label;
  const faces = isSwitcher(node)
    ? [node.innerView, node.labelText ?? caption()]
    : isSlider(node)
      ? [node.bg, ...knobs()]
      : [];
  return faces.filter(Boolean) as Container[];
}

/** The widget that a node is a face of, or else the node. */
export function wholeOf(node: Container): Container {
  return [node.parent, node.parent?.parent].find((above) => above && facesOf(above).includes(node)) ?? node;
}

/** Assigns to a Slider or an Input, and emits what the end of a drag or of typing does. */
export function enterValue(owner: object, value: unknown): boolean {
  const widget = owner as Bag & Partial<Record<'onChange' | 'onEnter', Signal>>;
  const isInput = '_startEditing' in widget;
  if (!isInput && !isSlider(widget)) return false;
  widget.value = isInput ? String(value) : Number(value);
  widget.onChange?.emit(widget.value);
  widget.onEnter?.emit(widget.value);
  return true;
}

export class Widgets {
  private readonly ofGame = new WeakSet<Fn>();

  constructor(private readonly classes: Classes) {}

  /** The widget whose own code a listener is. A closure is known by finding its source in the widget's class. */
  ownerOf(node: Container, { fn, self }: Handler): object | undefined {
    if (this.ofGame.has(fn)) return undefined;
    const source = Function.prototype.toString.call(fn);
    const near =
      self && self !== node ? [self] : lineOf(node).slice(0, source.length < DISTINCTIVE_LENGTH ? 2 : undefined);
    const owner = near.find((widget) => this.classes.widgetSource(widget).includes(source));
    if (!owner) this.ofGame.add(fn);
    return owner;
  }

  /** The game's functions that a listener is, or leads to. */
  gameHandlers(node: Container, listener: Handler, seen = new Set<unknown>()): Handler[] {
    const { fn } = listener;
    const through = (widget: Bag, type: string): Handler[] => {
      if (seen.has(widget[type])) return [];
      seen.add(widget[type]);
      return callbacksOf(widget[type] as Signal).flatMap((next) => this.gameHandlers(node, { type, fn: next }, seen));
    };
    const button = listener.self as Bag | undefined;
    const step = button?.processPress ? BUTTON_STEPS.find(([name]) => button[name] === fn) : undefined;
    if (button && step) {
      const [, type, method] = step;
      const found = lookUp(button, method);
      const isGames = found && !this.classes.isLibraryPrototype(found.holder);
      return [...through(button, type), ...(isGames ? [{ type, fn: button[method] as Fn, self: button }] : [])];
    }
    const [helper, signal] = [unplanted(node, 'events')?.value, EARLY_SIGNALS[listener.type]];
    if (signal && isObject(helper) && this.classes.widgetSource(helper).includes(String(fn)))
      return through(node, signal);
    const widget = this.ownerOf(node, listener) as Bag | undefined;
    if (!widget) return [listener];
    return SIGNALS.flatMap(([type, code]) =>
      widget[type] && mentions({ fn, self: widget }, code) ? through(widget, type) : [],
    );
  }
}
