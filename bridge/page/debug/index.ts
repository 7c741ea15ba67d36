// The page's half of the debugger.
import type { Engine, Fn, Undo } from '../core/engine';
import { closureVariables } from '../core/scopes';
import { Breakpoints } from './breakpoints';
import { Hits } from './hits';
import { Inspector } from './inspector';
import type { Link } from './link';
import type { Spec } from './targets';

export class Debug {
  readonly breakpoints: Breakpoints;
  readonly hits: Hits;
  private readonly inspector: Inspector;
  private cancelFrameStop: Undo | undefined;
  /** The state of the compiled async function that a step is waiting to get back into. */
  awaited: unknown;

  constructor(
    private readonly detect: () => Engine | null,
    private readonly link: Link,
  ) {
    this.breakpoints = new Breakpoints(detect, link);
    this.hits = new Hits(detect, this.breakpoints, link);
    this.inspector = new Inspector(detect);
  }

  /** Stops at the start of a frame, once the frame count has gone up. */
  private stopAtFrame(): void {
    this.cancelFrameStop?.();
    const engine = this.detect();
    const wanted = (engine?.frameCount() ?? 0) + 1;
    this.cancelFrameStop = engine?.onFrame(() => {
      if (engine.frameCount() < wanted) return;
      this.cancelFrameStop?.();
      this.stopHere();
    });
  }

  private stopHere(): void {
    this.link.send({ type: 'stop' });
    this.link.trap();
  }

  get hasBreakpoints(): boolean {
    return this.breakpoints.held.size > 0;
  }

  /** The objects in which the game's functions are kept for breakpoints. */
  records(): object[] {
    return [...this.breakpoints.held.values()].flatMap(({ intent }) => [intent.callees, ...intent.callees.values()]);
  }

  stop(): void {
    this.breakpoints.sync([]);
    this.cancelFrameStop?.();
    this.inspector.begin('');
    this.awaited = undefined;
  }

  readonly methods = {
    sync: ({ specs }: { specs: Spec[] }) => {
      // A selector changes once its path has turned out to be a module's file.
      const kept = specs.filter(({ id, sel }) => this.breakpoints.held.get(id)?.spec.sel.file === sel.file);
      if (specs.some((spec) => !kept.includes(spec) && this.breakpoints.held.has(spec.id))) this.breakpoints.sync(kept);
      this.breakpoints.sync(specs);
      return this.breakpoints.report();
    },
    listen: (args: never, objects: unknown[]) => this.breakpoints.listen(args, objects),
    report: () => this.breakpoints.report(),
    whereabouts: () => this.breakpoints.whereabouts(),
    searchInstances: ({ id }: { id: number }, scopeLists: unknown[]) =>
      this.breakpoints.searchInstances(id, scopeLists),
    /** A bound function's calls are told apart by what it is bound to. */
    pin: ({ key }: { key: number }, [boundThis]: unknown[]) => {
      const callee = this.breakpoints.callee(key)?.callee;
      if (callee?.owner && boundThis !== callee.owner) callee.pinned = boundThis ?? undefined;
    },
    /** The closure variables that hold the callee's instance, as `_this` does in a compiled arrow. */
    ownerNames: ({ key }: { key: number }, [scopes]: unknown[]) => {
      const owner = this.breakpoints.callee(key)?.callee.owner;
      return { names: closureVariables(scopes).flatMap(([name, value]) => (owner && value === owner ? [name] : [])) };
    },
    wrap: ({ key }: { key: number }, [test, log]: unknown[]) =>
      this.hits.wrap(key, test as Fn | undefined, log as never),
    stopAtFrame: () => this.stopAtFrame(),
    cancelStop: () => this.cancelFrameStop?.(),
    stopHere: () => this.stopHere(),
    frames: (args: never, objects: unknown[]) => this.inspector.frames(args, objects),
    value: (args: never, objects: unknown[]) => this.inspector.value(args, objects),
    inspect: (args: never, objects: unknown[]) => this.inspector.inspect(args, objects),
    release: () => void this.inspector.begin(''),
  };

  /** Methods whose result is an object of the game's, for the debugger to look into. */
  readonly objects = {
    calleeFunction: ({ key }: { key: number }) => this.breakpoints.callee(key)?.callee.fn,
    gameClosures: ({ id }: { id: number }) => this.breakpoints.closures(id),
    closureFunction: ({ name }: { name: string }, [scopes]: unknown[]) => {
      const value = closureVariables(scopes).find(([key]) => key === name)?.[1];
      return typeof value === 'function' ? value : undefined;
    },
    held: (args: never) => this.inspector.listable(args),
  };
}
