// The functions that a breakpoint needs V8 placements in, and the instances that it is meant for.
import type { Class, Engine, Fn, SceneNode } from '../core/engine';
import { attempt, Failure } from '../core/failure';
import { isNamed, isObject } from '../core/resolve';
import { handlerName } from '../core/scene';
import { Followed, linksOf } from './followed';
import { ownHandlers, pressHandlers } from './handlers';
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

interface Traits {
  /** The member's name in the game's source. */
  member: string;
  /** Set where the function belongs to one instance, as an arrow field does. */
  own?: boolean;
  /** Whether only some instances' calls count. */
  filtered?: boolean;
  /** The prototype on which a wrapper would see every call. */
  wrappable?: object;
}

let lastKey = 0;

/** A function to stop in. A closure holds its instance, so both are held weakly. */
export class Callee {
  readonly key = ++lastKey;
  private fnRef: WeakRef<Fn>;
  private ownerRef: WeakRef<object> | undefined;
  private pinnedRef: { deref(): unknown } | undefined;

  constructor(
    readonly traits: Traits,
    fn: Fn,
    owner?: object,
  ) {
    [this.fnRef, this.ownerRef] = [new WeakRef(fn), owner && new WeakRef(owner)];
  }

  get fn(): Fn | undefined {
    return this.fnRef.deref();
  }

  /** The object that the function was found on. */
  get owner(): object | undefined {
    return this.ownerRef?.deref();
  }

  /** What a bound function's `this` is, where that is not its owner. */
  get pinned(): unknown {
    return this.pinnedRef?.deref();
  }

  set pinned(self: unknown) {
    this.pinnedRef = isObject(self) ? new WeakRef(self) : { deref: () => self };
  }

  /** Takes another closure of the same source in the place of one that was collected. */
  renew(fn: Fn, owner?: object): void {
    if (!this.fn) [this.fnRef, this.ownerRef] = [new WeakRef(fn), owner && new WeakRef(owner)];
  }
}

const identities = new WeakMap<Fn, number>();
let lastIdentity = 0;

/** Stands for a function as a Map's key, which would keep it alive. */
function identityOf(fn: Fn): number {
  const identity = identities.get(fn) ?? ++lastIdentity;
  identities.set(fn, identity);
  return identity;
}

/** One breakpoint's hold on the scene. */
export interface Intent {
  readonly callees: ReadonlyMap<unknown, Callee>;
  /** Set where the selector names a node. */
  readonly followed?: Followed;
  /** Resolves again, and returns the selector in full. It throws the Failure that keeps the breakpoint pending. */
  scan(engine: Engine, joined?: object): string;
  /** Whether a call of a callee's function with this `this` is meant. */
  accepts(engine: Engine | null, callee: Callee, self: unknown): boolean;
  stop(): void;
}

const isNative = (source: string) => source.endsWith('{ [native code] }');

export class CallIntent implements Intent {
  callees = new Map<unknown, Callee>();
  private type: Class | undefined;
  private readonly owners = new WeakSet<object>();
  readonly followed: Followed | undefined;

  constructor(private readonly spec: Spec) {
    this.followed = isClassWide(spec) ? undefined : new Followed(spec);
  }

  private add(engine: Engine, place: MemberPlace, callable: Callable, into = this.callees): void {
    const { owner, key } = place;
    const isOnClass = typeof owner === 'function' || Object.hasOwn(owner, 'constructor');
    const own = callable.holder === owner && !isOnClass;
    const wide = isClassWide(this.spec);
    const source = own && wide ? String(callable.fn) : '';
    // A thousand instances have a thousand closures, but one piece of source to stop in.
    const identity = source && !isNative(source) ? source : identityOf(callable.fn);
    const method = own && wide ? Object.getPrototypeOf(owner)?.[key] : undefined;
    if (this.callees.has(identities.get(method)) && callable.fn.name === `bound ${method.name}`) return;
    const instance = isOnClass ? undefined : owner;
    const traits = () => ({
      member: key,
      own,
      filtered: typeof owner !== 'function' && !(wide && own),
      wrappable: isCalledByName(engine, place, callable) ? callable.holder : undefined,
    });
    const callee = into.get(identity) ?? this.callees.get(identity) ?? new Callee(traits(), callable.fn, instance);
    callee.renew(callable.fn, instance);
    into.set(identity, callee);
  }

  scan(engine: Engine, joined?: object): string {
    return this.followed ? this.scanFollowed(engine, this.followed, joined) : this.scanClass(engine, joined);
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
    for (const [identity, callee] of joined ? [] : this.callees)
      if (typeof identity === 'number' && !callee.fn) this.callees.delete(identity);
    const member = rest.map((step) => step.name ?? step.index).join('.');
    if (this.callees.size > 0) return `${name}.${member}`;
    throw (
      problem ?? new Failure('not-found', `the class ${name} has no method ${member}, and no instance yet that could`)
    );
  }

  private scanFollowed(engine: Engine, followed: Followed, joined?: object): string {
    const callees = new Map<unknown, Callee>();
    try {
      // Placed before the node exists, the breakpoint cannot come too late for it.
      const onClass = attempt(() => placeOnClass(engine, this.spec));
      const early = onClass && !(onClass instanceof Failure) && attempt(() => callablesAt(onClass));
      if (early && !(early instanceof Failure))
        for (const callable of early) this.add(engine, onClass, callable, callees);
      const members = followed.update(engine, joined);
      const onlyThese = new Map<unknown, Callee>();
      const problems = members.map((member) =>
        attempt(() => {
          const place = followed.placeOn(engine, member);
          for (const callable of callablesAt(place)) this.add(engine, place, callable, onlyThese);
        }),
      );
      if (onlyThese.size === 0) throw problems[0];
      // An override that calls super would stop twice, but a bound copy runs the class's own code.
      if (![...onlyThese.values()].some(({ traits }) => traits.own)) callees.clear();
      for (const [identity, callee] of onlyThese) callees.set(identity, callee);
      return followed.ref(engine) ?? '';
    } finally {
      this.callees = callees;
    }
  }

  private places(engine: Engine): MemberPlace[] {
    const { followed } = this;
    const places = followed?.living(engine).map((member) => attempt(() => followed.placeOn(engine, member))) ?? [];
    return places.filter((place): place is MemberPlace => !(place instanceof Failure));
  }

  /** The instances whose calls are meant right now. */
  currentOwners(engine: Engine): object[] {
    attempt(() => this.followed?.resolve(engine));
    return this.places(engine).map((place) => place.owner);
  }

  /** An arrow's `this` is whoever made it, who need not be its owner. So only another instance is ruled out. */
  private isRival(engine: Engine, self: object): boolean {
    const owners = this.places(engine).flatMap((place) => linksOf(place).map((link) => link.owner));
    return (
      !owners.includes(self) && owners.some((owner) => Object.getPrototypeOf(owner) === Object.getPrototypeOf(self))
    );
  }

  accepts(engine: Engine | null, callee: Callee, self: unknown): boolean {
    const { followed } = this;
    if (callee.pinned !== undefined) return self === callee.pinned;
    // A method that was passed on without its object has lost `this`, which is just what one wants to see.
    if (!engine || !callee.traits.filtered || !isObject(self) || self === window) return true;
    if (!followed) return this.owners.has(self) || (this.type !== undefined && self instanceof this.type);
    const last = this.spec.sel.path?.at(-1);
    const node = this.spec.sel.member?.length === 2 ? engine.nodeOf(self) : null;
    const mayBeNew = !last || !node || (isNamed(engine, node, last.name) && !followed.isSettled(engine, node));
    if (mayBeNew) attempt(() => followed.resolve(engine));
    if (callee.traits.own) return !this.isRival(engine, self);
    return this.places(engine).some((place) => place.owner === self);
  }

  stop(): void {}
}

export class PressIntent implements Intent {
  callees = new Map<unknown, Callee>();
  readonly followed: Followed;

  constructor(private readonly spec: Spec) {
    this.followed = new Followed(spec);
  }

  scan(engine: Engine, joined?: object): string {
    const { followed, callees: previous } = this;
    this.callees = new Map();
    const nodes: SceneNode[] = followed.update(engine, joined);
    for (const handler of nodes.flatMap((node) => (this.spec.all ? pressHandlers : ownHandlers)(engine, node))) {
      const member = handlerName(engine, handler)?.split('.').at(-1) ?? '';
      const identity = identityOf(handler.fn);
      this.callees.set(identity, previous.get(identity) ?? new Callee({ member }, handler.fn));
    }
    const ref = followed.ref(engine) ?? '';
    if (this.callees.size > 0) return ref;
    const global = engine.touchHandlers(nodes[0]).flatMap((handler) => handlerName(engine, handler) ?? []);
    const next =
      global.length > 0
        ? 'the game listens further up or globally, so use break_in on one of those handlers'
        : 'listeners shows what a node has';
    throw new Failure('not-a-button', `no handler of the game's is wired to ${ref}; ${next}`, () => global);
  }

  /** A handler that ten buttons share stops for this one only. */
  accepts(engine: Engine | null): boolean {
    return engine !== null && this.followed.living(engine).some((node) => engine.isPressing(node));
  }

  stop(): void {}
}

/** The page's own listeners for an HTML element, which the debugger hands in. */
export class ListenerIntent implements Intent {
  readonly callees = new Map<unknown, Callee>();
  private element: Element | undefined;

  listen(element: Element, functions: Fn[]): void {
    this.element = element;
    for (const fn of functions) this.callees.set(fn, new Callee({ member: fn.name }, fn));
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
