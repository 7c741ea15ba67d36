// How a Cocos node reaches the game's code.
import type { Bag, Drove, EditorClick, Fn, Handler } from '../core/engine';
import { unplanted } from '../core/plant';
import { prototypesOf } from '../core/resolve';
import type { Classes } from './classes';
import type { Dialect } from './dialect';
import * as fairy from './fairygui';
import type { Button, CC, ClickEvent, CocosNode, Invoker } from './types';

export type Listener = Omit<Handler, 'drives'>;

export function listenersOf(invoker: Invoker | null | undefined, types?: readonly string[]): Listener[] {
  const table = invoker?._callbackTable;
  const found: Listener[] = [];
  for (const type of table ? (types ?? Object.keys(table)) : []) {
    for (const info of table?.[type]?.callbackInfos ?? [])
      if (info) found.push({ type, fn: info.callback, self: info.target });
  }
  return found;
}

export class Wiring {
  private readonly engineMethods = new WeakMap<Fn, boolean>();
  readonly pressTypes: string[];
  private readonly globalTypes: string[];

  constructor(
    private readonly cc: CC,
    private readonly classes: Classes,
    private readonly dialect: Dialect,
  ) {
    this.pressTypes = [
      dialect.touch.start,
      dialect.touch.end,
      'click',
      fairy.CLICK,
      ...fairy.TOUCHES,
      ...fairy.FOLLOWS_CLICK,
    ];
    this.globalTypes = [dialect.touch.start, dialect.touch.end, 'mouse-down', 'mouse-up'];
  }

  button(node: CocosNode): Button | undefined {
    return this.classes.on<Button>(node, 'cc.Button');
  }

  listeners(node: CocosNode, types?: readonly string[]): Listener[] {
    return [...listenersOf(this.dialect.capturing(node), types), ...listenersOf(this.dialect.bubbling(node), types)];
  }

  /** Whether a listener is one of the engine's components at work, also where the game has extended that component. */
  isEngines(listener: Listener): boolean {
    const { fn, self } = listener;
    if (!self) return false;
    let known = this.engineMethods.get(fn);
    if (known === undefined) {
      const declares = (prototype: object) =>
        Object.getOwnPropertyNames(prototype).some((key) =>
          [Object.getOwnPropertyDescriptor(prototype, key), unplanted(prototype, key)].some((own) => own?.value === fn),
        );
      const isInScene = self instanceof this.cc.Component || self instanceof this.cc.Node;
      const chain = isInScene ? [...prototypesOf(Object.getPrototypeOf(self))] : [];
      const heirs = chain.slice(0, chain.findIndex(declares) + 1);
      // The base of an engine's class is the engine's too, though 2.4's RenderComponent is not named so.
      const isEngineMethod = heirs.some((prototype) => this.classes.isEnginePrototype(prototype));
      // Only the blocker listens with a plain function. Any other is the game's, whatever its target.
      const isBlocker = heirs.length === 0 && this.classes.is(self, 'cc.BlockInputEvents');
      known = isEngineMethod || isBlocker || fairy.isLibrarys(listener);
      this.engineMethods.set(fn, known);
    }
    return known;
  }

  interactable(node: CocosNode): boolean | undefined {
    const button = this.button(node);
    if (button) return button.interactable && button.enabled;
    const widget = fairy.objectOf(node);
    if (widget && (fairy.isButton(node) || this.handlers(node).some(({ drives }) => drives === 'click')))
      return widget.touchable;
    if (!this.dialect.takesTouches(node)) return undefined;
    const { start, end } = this.dialect.touch;
    return this.listeners(node, [start, end]).some((listener) => !this.isEngines(listener)) || undefined;
  }

  private clickEvents(node: CocosNode): ClickEvent[] {
    const button = this.button(node);
    if (!button) return [];
    const group =
      button.checkEvents && node.parent ? this.classes.on<Button>(node.parent, 'cc.ToggleContainer') : undefined;
    return [...button.clickEvents, ...(button.checkEvents ?? []), ...(group?.checkEvents ?? [])].filter(
      (event) => event !== null,
    );
  }

  /** The editor leaves `component` empty and names the class by id. */
  private classOf({ _componentId: id, component }: ClickEvent) {
    const { js } = this.cc;
    return id ? (js.getClassById ?? js._getClassById)(id) : js.getClassByName(component);
  }

  clicks(node: CocosNode): EditorClick<CocosNode>[] {
    return this.clickEvents(node).map((event) => {
      const type = this.classOf(event);
      const component = type ? this.cc.js.getClassName(type) : event.component;
      return { target: event.target, component, handler: event.handler, data: event.customEventData };
    });
  }

  /** Empty if its target or method is gone. */
  handlerOf(event: ClickEvent): Handler[] {
    const type = this.classOf(event);
    const self = type && event.target?._components?.find((component) => component instanceof type);
    const fn = (self as Bag | undefined)?.[event.handler];
    return typeof fn === 'function' ? [{ type: 'clickEvent', fn: fn as Fn, self, drives: 'clickEvent' }] : [];
  }

  /** The kind of handler that a press on the node runs for an event, if any. */
  drives(node: CocosNode, type: string): Drove | undefined {
    const { start, end } = this.dialect.touch;
    if (type === start || type === end || fairy.TOUCHES.includes(type)) return 'touch';
    const isClick =
      type === 'click' ? this.button(node) : type === 'toggle' ? this.button(node)?.checkEvents : type === fairy.CLICK;
    return isClick || fairy.FOLLOWS_CLICK.includes(type) ? 'click' : undefined;
  }

  handlers(node: CocosNode): Handler[] {
    const list = fairy.listOf(node);
    const coded = [...this.listeners(node), ...(list ? this.listeners(list, fairy.FOLLOWS_CLICK) : [])];
    const isOfItems = ({ type }: Listener) => !list && type === fairy.FOLLOWS_CLICK[1];
    return [
      ...this.clickEvents(node).flatMap((event) => this.handlerOf(event)),
      ...coded
        .filter((listener) => !this.isEngines(listener))
        .map((listener) => ({
          ...listener,
          drives: isOfItems(listener) ? undefined : this.drives(node, listener.type),
        })),
    ];
  }

  /** Whether one of the engine's components on the node ends a touch's bubbling. */
  stopsBubbling(node: CocosNode): boolean {
    return listenersOf(this.dialect.bubbling(node), [this.dialect.touch.start]).some((listener) => {
      if (!this.isEngines(listener)) return false;
      if (this.classes.is(listener.self, 'cc.Button')) return (listener.self as Button).interactable;
      return ['cc.BlockInputEvents', 'cc.EditBox', 'cc.Slider'].some((name) => this.classes.is(listener.self, name));
    });
  }

  touchHandlers(receiver: CocosNode | undefined): Handler[] {
    const handlers: Handler[] = [];
    let claimed = false;
    for (let node = receiver ?? null; node; node = node.parent) {
      claimed ||= this.dialect.takesTouches(node);
      const isOff = this.interactable(node) === false;
      handlers.push(...this.handlers(node).filter(({ drives }) => drives === 'touch' || (drives && !isOff)));
      if (this.stopsBubbling(node)) break;
    }
    if (claimed) return handlers;
    return this.dialect
      .globalInvokers()
      .flatMap((invoker) => this.globalTypes.flatMap((type) => this.globalHandlers(invoker, type)));
  }

  globalHandlers(invoker: Invoker, type: string): Handler[] {
    // The engine's own first listener of each type passes `input`'s events on to systemEvent.
    const isInput = invoker !== this.cc.systemEvent;
    return listenersOf(invoker, this.globalTypes.includes(type) ? [type] : [])
      .filter(({ self }, i) => self || i > 0 || !isInput)
      .map((listener) => ({ ...listener, drives: 'touch' }));
  }

  isPressing(node: CocosNode): boolean {
    return [this.dialect.capturing(node), this.dialect.bubbling(node)].some((invoker) =>
      this.pressTypes.some((type) => invoker?._callbackTable[type]?.isInvoking),
    );
  }
}
