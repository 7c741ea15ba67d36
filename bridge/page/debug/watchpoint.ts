// break_on_change: which objects are watched, and when a change of theirs is reported.
import type { Class, Engine, Fn, Undo } from '../core/engine';
import { attempt, Failure } from '../core/failure';
import { onNewField, undoAll } from '../core/plant';
import { follow, type MemberPlace, memberOf, type Place, prototypesOf, read, type Step } from '../core/resolve';
import type { Callee, Intent } from './callees';
import { isCollection } from './contents';
import { Followed, keyOf, linksOf, suffixOf } from './followed';
import { canObserve, guardAgainstLocks, Hooks, propertyOf } from './hooks';
import { gameClosures, reachableInstances } from './instances';
import { classOf, isClassWide, placeOnClass, type Spec, sceneObjects } from './targets';
import { type Change, Watch } from './watch';
import { WeakList } from './weak';

export type { Change };

/** Refuses a member whose changes no hook would see. */
function checkWatchable(place: MemberPlace): void {
  const { owner, key } = place;
  if (isCollection(owner) || isCollection(read(place))) return;
  const property = propertyOf(owner, key);
  if (property && !('value' in property) && !property.set)
    throw new Failure(
      'unsupported',
      `${place.ref()} is read-only or computed; watch the field that it is computed from`,
    );
  // Frozen state changes by being replaced.
  if (!linksOf(place).some((link) => isCollection(link.owner) || canObserve(link.owner, link.key ?? '')))
    throw new Failure('unsupported', `${place.ref()} cannot be watched: JavaScript allows no hook on it`);
}

export class ChangeIntent implements Intent {
  readonly callees = new Map<unknown, Callee>();
  readonly followed: Followed | undefined;
  /** Whether the instances outside the scene are yet to be looked for, in scopes that only the debugger can read. */
  wantsScopes = false;
  private readonly starts = new WeakList<object>();
  private readonly watches = new WeakMap<object, Watch>();
  private readonly hooks = new Hooks<Watch>((watches) => this.check(watches, false));
  private readonly planted: Undo[] = [];
  private instances: { type: Class; watch(instance: object): void; undo: Undo } | undefined;
  /** Set once a static member is watched. */
  private staticRef: string | undefined;
  private isChecked = false;
  private problem: Failure | undefined;

  constructor(
    private readonly spec: Spec,
    private readonly changed: (change: Change) => void,
  ) {
    this.followed = isClassWide(spec) ? undefined : new Followed(spec);
  }

  scan(engine: Engine, joined?: object): string {
    if (this.planted.length === 0) {
      this.planted.push(guardAgainstLocks());
      // The engine's clearing of a dead object's fields is no change.
      if (engine.onWipe) this.planted.push(engine.onWipe((destroyed) => this.drop(destroyed)));
    }
    if (!joined) for (const start of this.starts) if (engine.lifeOf(start) === 'destroyed') this.drop(start);
    if (this.followed) return this.scanFollowed(engine, this.followed, joined);
    const onClass = placeOnClass(engine, this.spec);
    if (onClass) this.watchStatic(engine, onClass);
    return this.staticRef ?? this.scanInstances(engine, joined);
  }

  private scanFollowed(engine: Engine, followed: Followed, joined?: object): string {
    const members = followed.update(engine, joined);
    for (const member of members) this.watch(engine, member, followed.steps);
    this.checkBound((start) => followed.placeOn(engine, start));
    return followed.ref(engine) ?? '';
  }

  private watchStatic(engine: Engine, place: MemberPlace): void {
    const links = linksOf(place);
    const { owner } = links[0] ?? place;
    if (this.watches.has(owner)) return;
    checkWatchable(place);
    // A module's variable has been given another object.
    for (const start of this.starts) this.drop(start);
    this.watch(
      engine,
      owner,
      links.map(({ key }) => ({ name: key })),
    );
    this.staticRef = place.ref();
  }

  private scanInstances(engine: Engine, joined?: object): string {
    const { type, name, rest } = classOf(engine, this.spec);
    const watch = (instance: object) => {
      const isInstance = instance instanceof type && !Object.hasOwn(instance, 'constructor');
      if (isInstance && engine.lifeOf(instance) !== 'destroyed') this.watch(engine, instance, rest);
    };
    for (const instance of joined ? [joined] : sceneObjects(engine)) watch(instance);
    const problem = attempt(() => this.checkBound((start) => memberOf(follow(start, rest, () => name))));
    const isRefused = problem instanceof Failure && problem.reason !== 'not-found';
    if (this.instances?.type !== type && !isRefused) this.awaitInstances(engine, type, rest, watch);
    if (problem) throw problem;
    return name + suffixOf(rest);
  }

  /** An instance is watched from its making, long before it joins the scene. */
  private awaitInstances(engine: Engine, type: Class, [first]: Step[], watch: (instance: object) => void): void {
    this.instances?.undo();
    const undos = [engine.onCreate(watch)];
    if (first && !propertyOf(type.prototype, keyOf(first))) {
      const isPlain = ![...prototypesOf(type.prototype)].some((prototype) => engine.isEnginePrototype(prototype));
      const added = (instance: object) => {
        const known = this.watches.get(instance);
        if (known) this.check([known], false);
        // A component is not ready until the engine has copied its template's values into it.
        else if (isPlain || engine.nodeOf(instance) === instance) watch(instance);
      };
      undos.push(onNewField(type.prototype, keyOf(first), added));
    }
    [this.instances, this.wantsScopes] = [{ type, watch, undo: undoAll(undos) }, true];
  }

  closures(engine: Engine): Fn[] {
    return this.instances ? gameClosures(engine, this.instances.type) : [];
  }

  searchInstances(engine: Engine, scopeLists: unknown[]): void {
    const { instances } = this;
    this.wantsScopes = false;
    if (instances) reachableInstances(engine, instances.type, scopeLists).forEach(instances.watch);
  }

  private watch(engine: Engine, start: object, steps: Step[]): void {
    if (this.watches.has(start)) return;
    this.watches.set(start, new Watch(engine, this.hooks, start, steps.map(keyOf)));
    this.starts.add(start);
  }

  /** Throws why no object has the member, or why it cannot be watched. A path that breaks later is a change like any. */
  private checkBound(placeOn: (start: object) => MemberPlace): void {
    let first: object | undefined;
    for (const start of this.starts) {
      first ??= start;
      if (!this.watches.get(start)?.hasBeenComplete) continue;
      if (!this.isChecked) checkWatchable(placeOn(start));
      [this.isChecked, this.problem] = [true, undefined];
      return;
    }
    if (!first) throw new Failure('not-found', 'the class has no instance yet');
    const place = attempt(() => placeOn(first));
    if (place instanceof Failure) this.problem = place;
    throw this.problem ?? new Failure('no-member', `${(place as Place).ref()} is not set on any instance yet`);
  }

  private check(watches: Iterable<Watch | undefined>, late: boolean): void {
    // Paths that meet in one object have one change.
    const changes = new Map<object, Change>();
    for (const watch of watches) {
      const change = watch?.check(late);
      if (change) changes.set(change.owner, change);
    }
    for (const change of changes.values()) this.changed(change);
  }

  /** Reports the writes that went round the hooks, such as those to an accessor's backing field. */
  checkLate(): void {
    this.check(
      Array.from(this.starts, (start) => this.watches.get(start)),
      true,
    );
  }

  private drop(start: object): void {
    this.watches.get(start)?.stop();
    this.watches.delete(start);
    this.starts.delete(start);
  }

  accepts(): boolean {
    return true;
  }

  stop(): void {
    this.instances?.undo();
    this.instances = undefined;
    for (const start of this.starts) this.drop(start);
    undoAll(this.planted)();
  }
}
