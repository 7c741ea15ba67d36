// The functions that a breakpoint needs V8 placements in, and the instances that it is meant for.
import type { Class, Engine, Fn, SceneNode } from '../core/engine';
import { attempt, Failure } from '../core/failure';
import { Refs } from '../core/refs';
import { findMember, findNode, isNamed, isObject } from '../core/resolve';
import { handlerName } from '../core/scene';
import {
  type Callable,
  callablesAt,
  classOf,
  isCalledByName,
  isClassWide,
  type MemberPlace,
  placeOnClass,
  placesOnInstances,
  type Spec,
} from './targets';

export interface Callee {
  key: number;
  fn: Fn;
  /** The member's name in the game's source. */
  member: string;
  /** The object that the function was found on. */
  owner?: object;
  /** Set where the function belongs to one instance, as an arrow field does. */
  own: boolean;
  /** Whether only some instances' calls count. */
  filtered: boolean;
  /** The prototype on which a wrapper would see every call. */
  wrappable?: object;
  /** What a bound function's `this` is, where that is not its owner. */
  pinned?: unknown;
}

/** One breakpoint's hold on the scene. */
export interface Intent {
  readonly callees: ReadonlyMap<unknown, Callee>;
  /** Resolves again, and returns the selector in full. It throws the Failure that keeps the breakpoint pending. */
  scan(engine: Engine, joined?: object): string;
  /** Whether a call of a callee's function with this `this` is meant. */
  accepts(engine: Engine | null, callee: Callee, self: unknown): boolean;
  stop(): void;
}

let lastKey = 0;

const isNative = (source: string) => source.endsWith('{ [native code] }');

export class CallIntent implements Intent {
  callees = new Map<unknown, Callee>();
  private type: Class | undefined;
  private readonly owners = new WeakSet<object>();
  private strict = true;

  constructor(private readonly spec: Spec) {}

  private add(engine: Engine, place: MemberPlace, callable: Callable, into = this.callees): void {
    const { owner, key } = place;
    const isOnClass = typeof owner === 'function' || Object.hasOwn(owner, 'constructor');
    const own = callable.holder === owner && !isOnClass;
    const wide = isClassWide(this.spec);
    const source = own && wide ? String(callable.fn) : '';
    // A thousand instances have a thousand closures, but one piece of source to stop in.
    const identity = source && !isNative(source) ? source : callable.fn;
    const method = own && wide ? Object.getPrototypeOf(owner)?.[key] : undefined;
    if (this.callees.has(method) && callable.fn.name === `bound ${method.name}`) return;
    const callee = this.callees.get(identity) ?? {
      key: ++lastKey,
      fn: callable.fn,
      member: key,
      owner: isOnClass ? undefined : owner,
      own,
      filtered: typeof owner !== 'function' && !(wide && own),
      wrappable: isCalledByName(engine, place, callable) ? callable.holder : undefined,
    };
    into.set(identity, callee);
  }

  scan(engine: Engine, joined?: object): string {
    return isClassWide(this.spec) ? this.scanClass(engine, joined) : this.scanInstance(engine);
  }

  private scanClass(engine: Engine, joined?: object): string {
    const { type, name, rest } = classOf(engine, this.spec);
    this.type = type;
    const onClass = placeOnClass(engine, this.spec);
    const places = [...(onClass ? [onClass] : []), ...placesOnInstances(engine, this.spec, joined)];
    let problem: Failure | undefined;
    for (const place of places) {
      const callables = place instanceof Failure ? place : attempt(() => callablesAt(place));
      if (callables instanceof Failure) problem ??= callables;
      if (callables instanceof Failure || place instanceof Failure) continue;
      this.owners.add(place.owner);
      for (const callable of callables) this.add(engine, place, callable);
    }
    const member = rest.map((step) => step.name ?? step.index).join('.');
    if (this.callees.size > 0) return `${name}.${member}`;
    throw (
      problem ?? new Failure('not-found', `the class ${name} has no method ${member}, and no instance yet that could`)
    );
  }

  private scanInstance(engine: Engine): string {
    const callees = new Map<unknown, Callee>();
    try {
      // Placed before the node exists, the breakpoint cannot come too late for it.
      const onClass = attempt(() => placeOnClass(engine, this.spec));
      const early = onClass && !(onClass instanceof Failure) && attempt(() => callablesAt(onClass));
      if (early && !(early instanceof Failure))
        for (const callable of early) this.add(engine, onClass, callable, callees);
      const place = findMember(engine, this.spec.sel, { strict: this.strict });
      const callables = callablesAt(place);
      const onlyThese = new Map<unknown, Callee>();
      for (const callable of callables) this.add(engine, place, callable, onlyThese);
      // An override that calls super would stop twice, but a bound copy runs the class's own code.
      if (!callables.some(({ holder }) => holder === place.owner)) callees.clear();
      for (const [identity, callee] of onlyThese) callees.set(identity, callee);
      this.strict = false; // a namesake that comes later does not undo the choice
      return place.ref();
    } finally {
      this.callees = callees;
    }
  }

  /** The instance that the selector names right now. */
  currentOwner(engine: Engine): object | undefined {
    const place = attempt(() => findMember(engine, this.spec.sel));
    return place instanceof Failure ? undefined : place.owner;
  }

  /** An arrow's `this` is whoever made it, who need not be its owner. So only another instance is ruled out. */
  private isRival(engine: Engine, self: object): boolean {
    const { sel } = this.spec;
    const owners = (sel.member ?? []).flatMap((_, i, steps) => {
      const place = attempt(() => findMember(engine, { ...sel, member: steps.slice(0, i + 1) }));
      return place instanceof Failure ? [] : [place.owner];
    });
    return (
      !owners.includes(self) && owners.some((owner) => Object.getPrototypeOf(owner) === Object.getPrototypeOf(self))
    );
  }

  accepts(engine: Engine | null, callee: Callee, self: unknown): boolean {
    if (callee.pinned !== undefined) return self === callee.pinned;
    // A method that was passed on without its object has lost `this`, which is just what one wants to see.
    if (!engine || !callee.filtered || !isObject(self) || self === window) return true;
    if (isClassWide(this.spec)) return this.owners.has(self) || (this.type !== undefined && self instanceof this.type);
    if (callee.own) return !this.isRival(engine, self);
    const last = this.spec.sel.path?.at(-1);
    const node = this.spec.sel.member?.length === 2 ? engine.nodeOf(self) : null;
    if (last && node && !isNamed(engine, node, last.name)) return false;
    return self === this.currentOwner(engine);
  }

  stop(): void {}
}

export class PressIntent implements Intent {
  callees = new Map<unknown, Callee>();
  private node: SceneNode | undefined;

  constructor(private readonly spec: Spec) {}

  scan(engine: Engine): string {
    const previous = this.callees;
    this.callees = new Map();
    this.node = findNode(engine, this.spec.sel, { pressable: true, strict: !this.node });
    const own = engine.handlers(this.node).filter((handler) => handler.drives);
    for (const handler of own) {
      const member = handlerName(engine, handler)?.split('.').at(-1) ?? '';
      this.callees.set(
        handler.fn,
        previous.get(handler.fn) ?? { key: ++lastKey, fn: handler.fn, member, own: false, filtered: false },
      );
    }
    const ref = new Refs(engine).of(this.node);
    if (own.length > 0) return ref;
    const global = engine.touchHandlers(this.node).flatMap((handler) => handlerName(engine, handler) ?? []);
    const next =
      global.length > 0
        ? 'the game listens further up or globally, so use break_in on one of those handlers'
        : 'listeners shows what a node has';
    throw new Failure('not-a-button', `no handler of the game's is wired to ${ref}; ${next}`, () => global);
  }

  /** A handler that ten buttons share stops for this one only. */
  accepts(engine: Engine | null): boolean {
    return this.node !== undefined && engine?.isPressing(this.node) === true;
  }

  stop(): void {}
}

/** The page's own listeners for an HTML element, which the debugger hands in. */
export class ListenerIntent implements Intent {
  readonly callees = new Map<unknown, Callee>();
  private element: Element | undefined;

  listen(element: Element, functions: Fn[]): void {
    this.element = element;
    for (const fn of functions)
      this.callees.set(fn, { key: ++lastKey, fn, member: fn.name, own: false, filtered: false });
  }

  scan(): string {
    return '';
  }

  /** A listener that many elements share stops for this one only. */
  accepts(): boolean {
    const { event } = window;
    if (!event || !this.element) return true; // in a shadow tree, the browser does not say
    return event.composedPath().includes(this.element) || (event as SubmitEvent).submitter === this.element;
  }

  stop(): void {}
}
