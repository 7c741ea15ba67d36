// Keeps breakpoints bound while nodes, classes and scenes come and go.
import type { Engine, Fn, Undo } from '../core/engine';
import { attempt, Failure } from '../core/failure';
import { undoAll } from '../core/plant';
import { isQuiet, quietly } from '../core/quiet';
import { isNamed } from '../core/resolve';
import { later, realNow } from '../core/time';
import { valueResult } from '../core/values';
import { type Callee, CallIntent, type Intent, ListenerIntent, PressIntent } from './callees';
import type { Link } from './link';
import { classOf, type Spec } from './targets';
import { type Change, ChangeIntent } from './watchpoint';
import { type NearWrite, Writes } from './writes';

const POLL_MS = 100;
/** Polling takes at most this share of the game's time, however large the scene. */
const POLL_SHARE = 0.02;

export interface Held {
  spec: Spec;
  intent: Intent;
  outcome?: string | Failure;
  /** Wrappers of the fast path, by callee. */
  wrappers: Map<number, Undo>;
  /** For a module's variable, by the script that has it. */
  writes?: Map<string, Writes>;
}

export class Breakpoints {
  readonly held = new Map<number, Held>();
  /** The write that the game is stopped at. */
  change: Change | undefined;
  private unhook: Undo | undefined;
  private timer = 0;
  private told = { callees: '', outcomes: '' };
  private dueAtFrame = false;

  constructor(
    private readonly detect: () => Engine | null,
    private readonly link: Link,
  ) {}

  /** Replaces the set of breakpoints. */
  sync(specs: Spec[]): void {
    for (const [id, { intent, wrappers }] of this.held) {
      if (specs.some((spec) => spec.id === id)) continue;
      undoAll([...wrappers.values()])();
      intent.stop();
      this.held.delete(id);
    }
    for (const spec of specs) {
      if (!this.held.has(spec.id)) this.held.set(spec.id, { spec, intent: this.intend(spec), wrappers: new Map() });
    }
    clearTimeout(this.timer);
    if (this.held.size > 0) {
      this.timer = later(this.poll, POLL_MS);
    } else {
      this.unhook?.();
      this.unhook = undefined;
    }
    this.scan();
  }

  listen({ id, name }: { id: number; name: string }, [element, ...functions]: unknown[]): void {
    const held = this.held.get(id);
    if (!(held?.intent instanceof ListenerIntent)) return;
    held.intent.listen(element as Element, functions as Fn[]);
    held.outcome = name;
  }

  private intend(spec: Spec): Intent {
    if (spec.kind === 'listener') return new ListenerIntent();
    if (spec.kind !== 'change') return spec.kind === 'call' ? new CallIntent(spec) : new PressIntent(spec);
    return new ChangeIntent(spec, (change) => {
      this.reportChange(spec.id, change);
      this.link.trap();
      this.change = undefined;
    });
  }

  private reportChange(id: number, change: Change, write?: number): void {
    const encode = (value: unknown) => valueResult(this.detect(), value).value;
    this.change = change;
    this.link.send({ type: 'change', id, from: encode(change.from), to: encode(change.to), late: change.late, write });
  }

  /** The condition at a place near a write to a module's variable. */
  nearWrite(place: NearWrite, read: () => unknown): boolean {
    const held = this.held.get(place.id);
    if (!held || isQuiet()) return false;
    held.writes ??= new Map();
    const writes = held.writes.get(place.script) ?? new Writes();
    held.writes.set(place.script, writes);
    const to = read();
    const found = writes.pass(place, to);
    if (found) this.reportChange(place.id, { owner: window, from: found.from, to, late: false }, found.write);
    return found !== undefined;
  }

  private readonly poll = (): void => {
    const start = realNow();
    this.scan();
    const spent = realNow() - start;
    if (this.held.size > 0) this.timer = later(this.poll, Math.max(POLL_MS, spent / POLL_SHARE));
    this.announce();
    for (const { intent } of this.held.values()) if (intent instanceof ChangeIntent) intent.checkLate();
  };

  /** Binds now what can be bound, stopping for the debugger to place new callees. */
  readonly refresh = (): void => {
    this.scan();
    this.announce();
  };

  private hook(engine: Engine): Undo {
    window.addEventListener('pointerdown', this.refresh, true);
    return undoAll([
      () => window.removeEventListener('pointerdown', this.refresh, true),
      engine.onJoin((joined) => this.admit(engine, joined)),
      engine.onFrame(() => {
        for (const { intent } of this.held.values()) this.dueAtFrame ||= intent.followed?.hasLostAll(engine) === true;
        if (!this.dueAtFrame) return;
        this.dueAtFrame = false;
        this.refresh();
      }),
    ]);
  }

  private admit(engine: Engine, joined: object): void {
    let concerned = false;
    for (const held of this.held.values()) {
      const { spec, intent } = held;
      const [node, last] = [engine.nodeOf(joined), spec.sel.path?.at(-1)];
      const named = node !== null && last !== undefined && isNamed(engine, node, last.name);
      const found =
        spec.kind !== 'press' && spec.sel.member?.[0]?.name !== 'Node' && attempt(() => classOf(engine, spec));
      const alike = found && !(found instanceof Failure) && joined instanceof found.type;
      if (!named && !(alike && (!last || spec.all || intent.callees.size === 0))) continue;
      this.dueAtFrame = true;
      if (named) intent.followed?.noteJoin(node);
      if (typeof held.outcome === 'string' && intent.followed?.isSettled(engine, node)) continue;
      // A failure is left to the next full scan: onLoad may yet add the member.
      const outcome = attempt(() => quietly(() => intent.scan(engine, joined)));
      if (typeof outcome === 'string') held.outcome = outcome;
      concerned = true;
    }
    if (concerned) this.announce();
  }

  private scan(): void {
    const engine = this.held.size > 0 ? this.detect() : null;
    if (!engine) return;
    this.unhook ??= this.hook(engine);
    for (const held of this.held.values()) {
      if (held.spec.kind === 'listener') continue;
      try {
        held.outcome = quietly(() => held.intent.scan(engine));
      } catch (error) {
        // One of the game's getters on the selector's way may throw.
        held.outcome = error instanceof Failure ? error : new Failure('not-found', `reading it threw ${error}`);
      }
      const keys = new Set([...held.intent.callees.values()].map((callee) => callee.key));
      for (const [key, undo] of held.wrappers) if (!keys.has(key) && held.wrappers.delete(key)) undo();
    }
  }

  private fingerprint() {
    const all = [...this.held.values()];
    return {
      callees: all.map(({ intent }) => [...intent.callees.values()].map((callee) => callee.key)).join(';'),
      outcomes: all.map(({ outcome }) => (outcome instanceof Failure ? outcome.message : outcome)).join(';'),
    };
  }

  private announce(): void {
    const [told, now] = [this.told, this.fingerprint()];
    this.told = now;
    if (now.callees !== told.callees) {
      this.link.send({ type: 'callees' });
      this.link.trap();
    } else if (now.outcomes !== told.outcomes) {
      this.link.send({ type: 'outcomes' });
    }
  }

  callee(key: number): { held: Held; callee: Callee } | undefined {
    for (const held of this.held.values()) {
      for (const callee of held.intent.callees.values()) if (callee.key === key) return { held, callee };
    }
    return undefined;
  }

  /** The functions whose scopes a class-wide watchpoint wants. */
  closures(id: number): Fn[] {
    const [intent, engine] = [this.held.get(id)?.intent, this.detect()];
    return engine && intent instanceof ChangeIntent ? intent.closures(engine) : [];
  }

  searchInstances(id: number, scopeLists: unknown[]): void {
    const [intent, engine] = [this.held.get(id)?.intent, this.detect()];
    if (engine && intent instanceof ChangeIntent) intent.searchInstances(engine, scopeLists);
  }

  /** Where the objects that the breakpoints follow are at this moment, by id. */
  whereabouts(): Record<number, string | undefined> {
    const engine = this.detect();
    const refOf = ({ intent }: Held) => (engine ? intent.followed?.ref(engine) : undefined);
    return Object.fromEntries([...this.held].map(([id, held]) => [id, refOf(held)]));
  }

  report() {
    this.told = this.fingerprint();
    const items = [...this.held.values()].map(({ spec, intent, outcome }) => ({
      id: spec.id,
      ref: typeof outcome === 'string' ? outcome : undefined,
      problem: outcome instanceof Failure ? outcome : undefined,
      callees: [...intent.callees.values()].map(({ key, traits }) => {
        return { key, ...traits, wrappable: traits.wrappable !== undefined };
      }),
      wantsScopes: intent instanceof ChangeIntent && intent.wantsScopes,
    }));
    return { items };
  }
}
