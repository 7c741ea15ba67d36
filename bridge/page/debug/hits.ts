// Runs inside V8's breakpoint conditions, so that a call that is filtered out or logged never stops the game.
import type { Engine, Fn } from '../core/engine';
import { replaceMethod } from '../core/plant';
import { isQuiet } from '../core/quiet';
import { errorText, Values } from '../core/values';
import type { Breakpoints } from './breakpoints';
import { CallIntent } from './callees';
import type { Link } from './link';
import { isClassWide } from './targets';

/** One breakpoint's part of a condition. Its functions are written by the debugger, and see the frame's variables. */
export interface Check {
  id: number;
  /** The callees whose filter applies, with the instance of this call. */
  keys?: number[];
  self?: () => unknown;
  /** The filter was applied by `enter`, at the entry of the compiled async function. */
  entered?: boolean;
  /** The place is in a loop, so only its first pass in each call counts. */
  loops?: boolean;
  test?: () => unknown;
  log?: () => (string | (() => unknown))[];
  /** Set for a trace. */
  args?: () => ArrayLike<unknown>;
  /** The traced function does not end when it returns. */
  async?: boolean;
  /** The user's code has a loop in it. */
  mayHang?: boolean;
  /** The debugger runs this at a pause, and not as a condition. */
  paused?: boolean;
}

interface CallSite {
  getScriptHash(): string;
  getLineNumber(): number | null;
  getColumnNumber(): number | null;
}

const MAX_CALLERS = 12;

function callSites(): CallSite[] {
  const errors = Error as unknown as { stackTraceLimit: number; prepareStackTrace?: unknown };
  const { stackTraceLimit, prepareStackTrace } = errors;
  const hadPreparer = Object.hasOwn(errors, 'prepareStackTrace');
  Object.assign(errors, {
    stackTraceLimit: Number.POSITIVE_INFINITY,
    prepareStackTrace: (_: unknown, sites: CallSite[]) => sites,
  });
  const sites = new Error().stack as unknown as CallSite[];
  Object.assign(errors, { stackTraceLimit, prepareStackTrace });
  if (!hadPreparer) delete errors.prepareStackTrace;
  return sites;
}

export class Hits {
  private readonly entered = new Set<number>();
  /** The calls under way, by breakpoint: their stack depths, and whether each is traced. */
  private readonly open = new Map<number, Map<number, boolean>>();
  /** What waits for the debugger to run it, by breakpoint. */
  private readonly deferred = new Map<number, () => void>();
  /** The breakpoints whose expressions have been seen to end. */
  private readonly proven = new Set<number>();

  constructor(
    private readonly detect: () => Engine | null,
    private readonly breakpoints: Breakpoints,
    private readonly link: Link,
  ) {}

  private accepts({ keys, self }: Check): boolean {
    const engine = this.detect();
    if (!keys) return true;
    let instance: unknown;
    try {
      instance = self?.();
    } catch {
      // V8 has optimised the instance away, and stopping too often beats a miss.
    }
    return keys.some((key) => {
      const found = this.breakpoints.callee(key);
      return found?.held.intent.accepts(engine, found.callee, instance);
    });
  }

  enter(check: Check): false {
    if (this.accepts(check)) this.entered.add(check.id);
    else this.entered.delete(check.id);
    return false;
  }

  /** Whether to stop. */
  hit(check: Check): boolean {
    const { id, args } = check;
    if (isQuiet() || !(check.entered ? this.entered.delete(id) : this.accepts(check))) return false;
    const stack = check.loops || args ? callSites() : undefined;
    const calls = stack && this.callsOf(id);
    if (stack && check.loops && calls?.has(stack.length)) return false;
    if (stack) this.unwind(id, stack.length);
    if (stack) calls?.set(stack.length, false);
    const isSafe = !(check.test || check.log) || check.paused || (!check.mayHang && this.proven.has(id));
    if (isSafe) return this.conclude(check, stack);
    this.defer(id, () => this.conclude(check, stack));
    return true;
  }

  /** Nothing can end a condition that hangs. So the user's code first runs at a pause, where it has a time limit. */
  private defer(id: number, run: () => void, key?: number): void {
    this.deferred.set(id, run);
    this.link.send({ type: 'deferred', id, key });
  }

  runDeferred(id: number): void {
    const run = this.deferred.get(id);
    this.deferred.delete(id);
    run?.();
    this.proven.add(id);
  }

  private conclude(check: Check, stack: CallSite[] | undefined): boolean {
    const { id, args } = check;
    try {
      if (check.test && !check.test()) return false;
    } catch (error) {
      this.link.send({ type: 'hit', id, error: errorText(error) });
      return true;
    }
    if (stack && args) {
      const values = new Values(this.detect());
      const callers = stack
        .slice(0, MAX_CALLERS)
        .map((at) => ({ hash: at.getScriptHash(), line: at.getLineNumber(), col: at.getColumnNumber() }));
      const given = Array.from(args());
      this.callsOf(id).set(stack.length, !check.async);
      const [encoded, previews] = [
        given.map((arg) => values.encode(arg, [given])),
        given.map((arg) => values.preview(arg)),
      ];
      this.link.send({
        type: 'call',
        id,
        args: encoded,
        previews,
        node: values.selectorOf(check.self?.()),
        callers,
        async: check.async,
      });
      return false;
    }
    this.link.send({ type: check.log ? 'log' : 'hit', id, text: check.log && this.render(check.log()) });
    return !check.log;
  }

  private render(parts: (string | (() => unknown))[]): string {
    const values = new Values(this.detect());
    const show = (part: () => unknown) => {
      try {
        const value = part();
        return typeof value === 'string' ? value : values.preview(value);
      } catch (error) {
        return `<${errorText(error)}>`;
      }
    };
    return parts.map((part) => (typeof part === 'string' ? part : show(part))).join('');
  }

  private callsOf(id: number): Map<number, boolean> {
    let calls = this.open.get(id);
    if (!calls) {
      calls = new Map();
      this.open.set(id, calls);
      queueMicrotask(() => {
        this.unwind(id, 0);
        this.open.delete(id);
      });
    }
    return calls;
  }

  /** Calls at this depth or deeper that never returned have thrown. */
  private unwind(id: number, depth: number): void {
    const calls = this.open.get(id);
    for (const [at, traced] of calls ?? []) {
      if (at >= depth && calls?.delete(at) && traced) this.link.send({ type: 'threw', id });
    }
  }

  /** At a return. It asks to stop where the debugger has to read the value, which a condition cannot see. */
  leave(id: number, hasValue: boolean): boolean {
    const calls = this.open.get(id);
    if (!calls?.size) return false;
    const depth = callSites().length;
    this.unwind(id, depth + 1);
    const traced = calls.get(depth) === true;
    calls.delete(depth);
    if (traced) this.link.send({ type: 'return', id, hasValue });
    return traced && hasValue;
  }

  /** Tests a per-frame method in a wrapper, which is hundreds of times cheaper than in a V8 condition. */
  wrap(
    key: number,
    test: Fn | undefined,
    log: ((this: unknown, ...args: unknown[]) => (string | (() => unknown))[]) | undefined,
  ): void {
    const [found, engine] = [this.breakpoints.callee(key), this.detect()];
    const [intent, wrappable] = [found?.held.intent, found?.callee.traits.wrappable];
    if (!found || !wrappable || !engine || !(intent instanceof CallIntent) || found.held.wrappers.has(key)) return;
    const { callee, held } = found;
    const { id } = held.spec;
    const wide = isClassWide(held.spec);
    // The owners are held only until the task ends, so that one that the game lets go of can be collected.
    let [frame, owners]: [number, unknown[]] = [-1, []];
    const release = () => {
      [frame, owners] = [-1, []];
    };
    const refresh = () => {
      [frame, owners] = [engine.frameCount(), intent.currentOwners(engine)];
      queueMicrotask(release);
    };
    const isOwner = (self: unknown) => {
      if (frame !== engine.frameCount()) refresh();
      return owners.length === 1 ? self === owners[0] : owners.includes(self);
    };
    const matched = (self: unknown, args: unknown[], error?: string) => {
      if (!intent.accepts(engine, callee, self)) return;
      if (log && error === undefined)
        return this.link.send({ type: 'log', id, text: this.render(log.apply(self, args)) });
      this.link.send({ type: 'entering', id, key, error });
      this.link.trap();
    };
    const testing = (original: Fn, isLive: () => boolean) =>
      function (this: unknown, ...args: unknown[]) {
        if (isLive() && (wide || isOwner(this))) {
          try {
            if (!test || test.apply(this, args)) matched(this, args);
          } catch (error) {
            matched(this, args, errorText(error));
          }
        }
        return original.apply(this, args);
      };
    // The first test runs at a pause. That takes a wrapper of its own, since a branch for it would halve the other's speed.
    const prove = (self: unknown, args: unknown[]) => {
      try {
        if (!test || test.apply(self, args)) matched(self, args);
      } catch (error) {
        matched(self, args, errorText(error));
      }
      held.wrappers.get(key)?.();
      held.wrappers.set(key, replaceMethod(wrappable, callee.traits.member, testing));
    };
    const deferProof = (self: unknown, args: unknown[]) => {
      this.defer(id, () => prove(self, args), key);
      this.link.trap();
    };
    const proving = (original: Fn, isLive: () => boolean) =>
      function (this: unknown, ...args: unknown[]) {
        if (isLive() && (wide || isOwner(this))) deferProof(this, args);
        return original.apply(this, args);
      };
    held.wrappers.set(key, replaceMethod(wrappable, callee.traits.member, test || log ? proving : testing));
  }
}
