// What the Go package bridge puts into a page. Unless it debugs, it leaves no global behind.
import { get } from '../core/act';
import { call, press, RealInput, set } from '../core/actions';
import { answer, encodeFailure } from '../core/answer';
import { diff } from '../core/changes';
import type { Bag, Engine, Undo } from '../core/engine';
import { Evaluation } from '../core/evaluation';
import { Failure } from '../core/failure';
import { Hold } from '../core/hold';
import { Lease } from '../core/lease';
import { members } from '../core/members';
import { Modules } from '../core/modules';
import { boundsOf, Concealer, holds, repaint, sample, vitals } from '../core/observe';
import { Patches } from '../core/patches';
import { Picker } from '../core/picker';
import { undoAll } from '../core/plant';
import { quietly } from '../core/quiet';
import { interactive, reachable, scan } from '../core/reach';
import { needsModule, type Selector } from '../core/resolve';
import { children, find, listeners, nodeState, snapshot } from '../core/scene';
import { search } from '../core/search';
import { betweenFrames, clock, frames, nextFrame } from '../core/time';
import { Debug } from '../debug';
import type { Spec } from '../debug/targets';
import { adaptersFor, detector, whenEngineBoots } from './engines';

type Method = (args: never, objects: unknown[]) => unknown;
type EngineMethod = (engine: Engine, args: never) => unknown;

export interface Config {
  /** Names the global that breakpoint conditions use, and the binding. */
  name: string;
  engine: string;
  /** Set in a new document: the breakpoints to bind as the game boots. */
  specs?: Spec[];
}

const globals = window as unknown as Bag;

type Binding = (message: string) => void;

/** A binding is a global only until the agent has taken it. */
function takeBinding(name: string): Binding | undefined {
  const binding = globals[name] as Binding | undefined;
  delete globals[name];
  return binding;
}

function methodNamed(methods: Map<string, Method>, name: string): Method {
  const method = methods.get(name);
  if (!method) throw new Failure('failed', `copse-debug's agent has no method ${JSON.stringify(name)}`);
  return method;
}

/** A time during which the client did not renew its lease. */
interface Lapse {
  since: number;
  breakpoints: boolean;
  /** Set once the client is back. */
  ms?: number;
}

class Agent {
  private readonly detect: () => Engine | null;
  private readonly lease = new Lease({ isActive: () => this.isActive(), lapse: () => this.suspend() });
  private lapse: Lapse | undefined;
  private readonly planted: Undo[] = [];
  private isDebugged = false;
  private picking: Promise<unknown> | undefined;
  private readonly patches = new Patches(() => this.debuggerRecords());
  private readonly hold = new Hold(new Patches(() => this.debuggerRecords()), () => this.withdrawIfUnused());
  private readonly evaluations = new Map<string, Evaluation>();
  private readonly concealer = new Concealer();
  private readonly picker = new Picker();
  private readonly realInput = new RealInput();
  private binding: Binding | undefined;
  private evalBinding: Binding | undefined;
  readonly debug: Debug;
  readonly methods: Map<string, Method>;
  readonly objects: Map<string, Method>;

  constructor(
    private readonly config: Config,
    trap: () => void,
  ) {
    this.detect = detector(config.engine);
    this.debug = new Debug(this.detect, { trap, send: (message) => this.binding?.(JSON.stringify(message)) });
    const modules = new Modules(this.detect);
    const onEngine =
      (method: EngineMethod): Method =>
      (args) =>
        method(this.engine(), args);
    const onWholeScene =
      (method: EngineMethod): Method =>
      (args) => {
        this.requireEveryCanvas();
        return method(this.engine(), args);
      };
    const onScene: Record<string, EngineMethod> = {
      snapshot,
      children,
      find,
      members,
      node: nodeState,
      listeners: (engine, args) => ({ ...listeners(engine, args), handlers: undefined }),
      get,
      call,
      set,
      press,
      reachable,
      interactive,
      scan,
      nextFrame: (engine) => nextFrame(engine),
      repaint,
      advance: (engine, args) => this.hold.advance(engine, args),
      holds,
      search,
      needsModule: (engine, { sel }: { sel: Selector }) => ({ yes: needsModule(engine, sel) }),
      pick: (engine) => this.pick(engine),
      sample,
      boundsOf,
      conceal: (engine, args) => this.concealer.conceal(engine, args),
      probe: (engine) => ({ engine: engine.name, version: engine.version, internals: engine.probe() }),
      beginInput: (engine, args) => this.realInput.begin(engine, args),
    };
    const methods: Record<string, Method> = {
      ...Object.fromEntries(Object.entries(onScene).map(([name, method]) => [name, onWholeScene(method)])),
      ...this.debug.methods,
      ...modules.methods,
      sync: (args: { specs: Spec[] }) => {
        this.requireEveryCanvas();
        this.exposeToDebugger();
        return this.debug.methods.sync(args);
      },
      expose: () => this.exposeToDebugger(),
      patch: (args, objects) => {
        const patched = this.patches.apply(this.engine(), args, objects);
        this.expose();
        return patched;
      },
      unpatch: (args, objects) => {
        const cleared = this.patches.clear(this.patches.select(this.detect(), args), objects);
        this.withdrawIfUnused();
        return cleared;
      },
      hold: (args, objects) => {
        const status = this.hold.begin(this.engine(), args, objects);
        this.expose();
        return status;
      },
      release: () => {
        const released = this.hold.release();
        this.withdrawIfUnused();
        return released;
      },
      holdStatus: () => this.hold.status(),
      stopAdvancing: () => this.hold.stopAdvancing(),
      showFrame: () => clock?.show(() => this.detect()?.redraw(), false),
      beginEval: (args) => this.beginEval(args),
      finishEval: ({ name }: { name: string }, [value]) => this.evaluations.get(name)?.finish(value),
      abandonEval: ({ name, failed }: { name: string; failed?: boolean }) => ({
        paused: this.evaluations.get(name)?.abandon(failed === true) === false,
      }),
      reveal: () => this.concealer.reveal(),
      vitals: () => vitals(this.detect()),
      cancelPick: () => this.picker.cancel(),
      abandonInput: () => this.realInput.abandon(),
      diff,
      endInput: (args) => this.realInput.end(args),
      adopt: ({ engine }: { engine: string }, handles) => {
        for (const adapter of adaptersFor(engine)) for (const handle of handles) adapter.adopt?.(handle);
      },
      state: () => this.state(),
      renew: () => this.renew(),
      leave: () => {
        this.patches.clear(this.patches.select(null, {}));
        this.withdraw();
      },
    };
    const objects: Record<string, Method> = {
      ...this.debug.objects,
      ...modules.objects,
      patchClosures: (args, scopeLists) => this.patches.closures(this.engine(), args, scopeLists),
      handler: onEngine(
        (engine, args: { sel: Selector; index: number }) => listeners(engine, args).handlers[args.index]?.fn,
      ),
    };
    [this.methods, this.objects] = [new Map(Object.entries(methods)), new Map(Object.entries(objects))];
  }

  private engine(): Engine {
    const engine = this.detect();
    if (!engine) throw new Failure('no-engine', 'this page has no game');
    return engine;
  }

  /** At this failure the client searches the page, and calls again. */
  private requireEveryCanvas(): void {
    const engine = this.detect();
    if (engine?.reportNewCanvas?.()) throw new Failure('new-canvas', engine.name);
  }

  private state() {
    const engine = this.detect();
    const root = engine?.root();
    return {
      engine: engine?.name,
      version: engine?.version,
      scene: root ? engine?.nameOf(root) : undefined,
      hidden: document.hidden,
      held: frames.areHeld,
    };
  }

  private beginEval(args: { name: string }): void {
    this.evalBinding = takeBinding(`${this.config.name}_eval`) ?? this.evalBinding;
    const send = (message: string) => this.evalBinding?.(message);
    this.evaluations.set(args.name, new Evaluation(args, this.detect, send, () => this.evaluations.delete(args.name)));
  }

  private pick(engine: Engine) {
    const picked = this.picker.pick(engine);
    this.expose();
    this.picking = picked;
    return picked.finally(() => {
      if (this.picking === picked) this.picking = undefined;
      this.withdrawIfUnused();
    });
  }

  /** Those of every client that has an agent here. */
  private debuggerRecords(): object[] {
    const names = Object.getOwnPropertyNames(window).filter((name) => name.startsWith('__copse_'));
    return names.flatMap((name) => (globals[name] as Partial<Agent> | undefined)?.debug?.records?.() ?? []);
  }

  private waitsForEngine(): boolean {
    return this.debug.hasBreakpoints && !this.detect() && document.querySelector('canvas') !== null;
  }

  private isActive(): boolean {
    const hasBound = this.debug.hasBreakpoints && this.detect() !== null;
    const hasPlanted = this.patches.refs.length > 0 || this.hold.isActive;
    return hasBound || this.waitsForEngine() || hasPlanted || this.picking !== undefined;
  }

  /** Makes the agent a global, for as long as the lease lasts. */
  private expose(): void {
    const { name } = this.config;
    this.lease.hold();
    if (globals[name] === this) return;
    Object.defineProperty(window, name, { value: this, configurable: true });
    this.planted.push(
      () => delete globals[name],
      () => this.debug.stop(),
      () => this.picker.cancel(),
      () => this.hold.release(),
    );
  }

  /** Breakpoint conditions reach the agent through its global. */
  private exposeToDebugger(): void {
    this.binding = takeBinding(`${this.config.name}_send`) ?? this.binding;
    this.isDebugged = true;
    this.expose();
  }

  private withdraw(): void {
    this.isDebugged = false;
    this.lease.release();
    undoAll(this.planted)();
  }

  private withdrawIfUnused(): void {
    if (!this.isDebugged && !this.isActive()) this.withdraw();
  }

  /** Takes everything out. If the client is dead, nothing holds the agent any more, and it is collected. */
  private suspend(): void {
    this.lapse = { since: Date.now(), breakpoints: this.debug.hasBreakpoints && this.detect() !== null };
    this.withdraw();
    this.patches.suspend();
  }

  /** Any call shows that the client lives. Its debugger brings the breakpoints back. */
  private recover(): void {
    if (!this.lapse || this.lapse.ms !== undefined) return;
    this.lapse.ms = Date.now() - this.lapse.since;
    this.patches.resume();
    if (this.isActive()) this.expose();
  }

  private async renew() {
    if (!this.lapse) await this.lease.renew();
    const lapse = this.lapse && { ...this.lapse, patches: this.patches.refs };
    this.lapse = undefined;
    return { lapse, lacksEngine: this.waitsForEngine() };
  }

  boot(specs: Spec[]): void {
    this.exposeToDebugger();
    this.debug.breakpoints.sync(specs);
    this.planted.push(whenEngineBoots(this.config.engine, this.debug.breakpoints.refresh));
  }

  run(method: string, args: never, objects: unknown[]): string | Promise<string> {
    return answer(() => {
      this.recover();
      return methodNamed(this.methods, method)(args, objects);
    });
  }

  read(method: string, args: never, objects: unknown[]): string | Promise<string> {
    return quietly(() => this.run(method, args, objects), true);
  }

  /** V8 skips breakpoints in code that starts during a pause. No task starts during one. */
  runInTask(method: string, args: never, objects: unknown[]): Promise<string> {
    return new Promise((resolve) =>
      betweenFrames(() => {
        try {
          this.debug.breakpoints.refresh();
          resolve(this.run(method, args, objects));
        } catch (error) {
          resolve(encodeFailure(error));
        }
      }),
    );
  }

  object(method: string, args: never, objects: unknown[]): unknown {
    try {
      return methodNamed(this.objects, method)(args, objects);
    } catch (error) {
      throw encodeFailure(error);
    }
  }
}

export function start(config: Config, trap: () => void): Agent {
  const agent = (globals[config.name] as Agent | undefined) ?? new Agent(config, trap);
  if (config.specs) agent.boot(config.specs);
  return agent;
}
