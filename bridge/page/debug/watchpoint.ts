import type { Bag, Engine, Undo } from '../core/engine';
import { Failure } from '../core/failure';
import { observeUntilLocked } from '../core/locks';
import { undoAll } from '../core/plant';
import { quietly } from '../core/quiet';
import { findMember, isObject, lookUp, read } from '../core/resolve';
import { Values } from '../core/values';
import type { Callee, Intent } from './callees';
import { isClassWide, type MemberPlace, placeOnClass, placesOnInstances, type Spec } from './targets';

export interface Change {
  owner: object;
  from: unknown;
  to: unknown;
  /** The write went round the property, and was only seen afterwards. */
  late: boolean;
}

/** One watched field. */
class Watch {
  private last: unknown;
  private lastText = '';
  private stopParts: Undo = () => {};
  private readonly stopField: Undo;

  constructor(
    private readonly engine: Engine,
    private readonly place: MemberPlace,
    private readonly changed: (change: Change) => void,
  ) {
    const { holder, property } = lookUp(place.owner, place.key) ?? {};
    const isFixed = holder === place.owner ? !property?.configurable : !Object.isExtensible(place.owner);
    if (!property || isFixed)
      throw new Failure('unsupported', `${place.ref()} cannot be watched: JavaScript allows no hook on it`);
    if (!property.set && !property.writable) {
      throw new Failure(
        'unsupported',
        `${place.ref()} is read-only or computed; watch the field that it is computed from`,
      );
    }
    this.stopField = observeUntilLocked(place.owner, place.key, () => this.check(false));
    this.remember(read(place));
  }

  /** A vector is changed in place, so it is compared by content and its parts are watched too. */
  private snapshot(value: unknown): unknown {
    return isObject(value) && this.engine.valueParts(value) ? new Values(this.engine).encode(value) : value;
  }

  private remember(value: unknown): void {
    this.last = this.snapshot(value);
    this.lastText = this.last === value ? '' : JSON.stringify(this.last);
    this.stopParts();
    const parts =
      this.lastText && isObject(value)
        ? Object.keys(value).filter((key) => typeof (value as Bag)[key] === 'number')
        : [];
    this.stopParts = undoAll(parts.map((key) => observeUntilLocked(value as object, key, () => this.check(false))));
  }

  check(late: boolean): void {
    const value = quietly(() => read(this.place));
    const [from, to] = [this.last, this.snapshot(value)];
    if (to === value ? Object.is(from, to) : JSON.stringify(to) === this.lastText) return;
    // A getter that makes a new object each time has not changed by that.
    if (late && to === value && isObject(value) && read(this.place) !== value) return;
    this.remember(value);
    this.changed({ owner: this.place.owner, from, to, late });
  }

  stop(): void {
    this.stopParts();
    this.stopField();
  }
}

export class ChangeIntent implements Intent {
  readonly callees = new Map<unknown, Callee>();
  private readonly watches = new Map<object, Watch>();

  constructor(
    private readonly spec: Spec,
    private readonly changed: (change: Change) => void,
  ) {}

  private places(engine: Engine, joined?: object): MemberPlace[] {
    if (!isClassWide(this.spec)) return [findMember(engine, this.spec.sel, { strict: this.watches.size === 0 })];
    const onClass = placeOnClass(engine, this.spec);
    const found = onClass ? [onClass] : placesOnInstances(engine, this.spec, joined);
    const places = found.filter((place): place is MemberPlace => !(place instanceof Failure));
    if (places.length === 0) throw found[0] ?? new Failure('not-found', 'the class has no instance yet');
    return places;
  }

  scan(engine: Engine, joined?: object): string {
    let places: MemberPlace[] = [];
    try {
      places = this.places(engine, joined);
    } finally {
      const owners = new Set(places.map((place) => place.owner));
      for (const owner of joined && isClassWide(this.spec) ? [] : this.watches.keys()) {
        if (!owners.has(owner)) this.drop(owner);
      }
    }
    for (const place of places) {
      if (!this.watches.has(place.owner)) this.watches.set(place.owner, new Watch(engine, place, this.changed));
    }
    return places[0]?.ref() ?? '';
  }

  /** Reports the writes that went round the property, such as those to an accessor's backing field. */
  checkLate(): void {
    for (const watch of this.watches.values()) watch.check(true);
  }

  private drop(owner: object): void {
    this.watches.get(owner)?.stop();
    this.watches.delete(owner);
  }

  accepts(): boolean {
    return true;
  }

  stop(): void {
    for (const owner of this.watches.keys()) this.drop(owner);
  }
}
