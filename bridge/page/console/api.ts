// window.__copse: the scene operations for the DevTools console or Playwright. They take strings and answer at once.
import { get, planCall, planPress } from '../core/act';
import { failureOf } from '../core/answer';
import { diff, SceneState } from '../core/changes';
import type { Bag, Engine } from '../core/engine';
import { Failure, GameError } from '../core/failure';
import { parse } from '../core/parse';
import { Refs } from '../core/refs';
import {
  type Descriptor,
  describeNode,
  listeners,
  nodeState,
  type SnapshotOptions,
  snapshot,
  walkScene,
} from '../core/scene';
import { isPromise, valueResult } from '../core/values';

export type Operation = (engine: Engine, ...args: never[]) => object;

function answer(run: () => object): object {
  const failed = (error: unknown) => ({ ok: false, ...failureOf(error).toJSON() });
  // The round trip drops what is undefined, as the command line's results do.
  const done = (result: object) => JSON.parse(JSON.stringify({ ok: true, ...result }));
  try {
    const result = run();
    return result instanceof Promise ? result.then(done, failed) : done(result);
  } catch (error) {
    return failed(error);
  }
}

/** `plain` has the functions that need no engine. */
export function install(
  detect: () => Engine | null,
  operations: Record<string, Operation>,
  plain: Record<string, (...args: never[]) => object> = {},
): void {
  const api: Bag = {};
  for (const [name, operation] of Object.entries(operations)) {
    api[name] = (...args: never[]) =>
      answer(() => {
        const engine = detect();
        if (!engine) throw new Failure('no-engine', 'this page has no game yet');
        return operation(engine, ...args);
      });
  }
  for (const [name, run] of Object.entries(plain)) api[name] = (...args: never[]) => answer(() => run(...args));
  (window as unknown as Bag).__copse = api;
}

export function press(engine: Engine, ref: string, options: { force?: boolean } = {}) {
  const { run } = planPress(engine, parse(ref), options.force === true);
  const before = new SceneState(engine);
  const { thrown, ...report } = run();
  const errors = thrown.map((text) => ({ level: 'pageerror', text }));
  const threw = errors[0] && { ok: false, reason: 'threw', message: errors[0].text, errors };
  return { ...report, changed: before.changesTo(new SceneState(engine)), ...threw };
}

type Snapshot = Descriptor[] | { items: Descriptor[] };
const itemsOf = (taken: Snapshot) => (Array.isArray(taken) ? taken : taken.items);

export const basics: Record<string, Operation> = {
  press,
  snapshot: (engine, options?: SnapshotOptions) => snapshot(engine, options),
  /** Without reachability. */
  interactive(engine) {
    const [refs, items] = [new Refs(engine), [] as Descriptor[]];
    walkScene(
      engine,
      false,
      (node) => engine.interactable(node) !== undefined && items.push(describeNode(engine, refs, node)),
    );
    return { items };
  },
  get: (engine, sel: string) => get(engine, { sel: parse(sel, true) }),
  call(engine, sel: string, ...args: unknown[]) {
    const { ref, run } = planCall(engine, parse(sel, true), args);
    const [value, result] = [run(), (settled: unknown) => ({ ref, ...valueResult(engine, settled) })];
    if (!isPromise(value)) return result(value);
    return Promise.resolve(value).then(result, (error) => Promise.reject(new GameError(error)));
  },
  node: (engine, ref: string) => nodeState(engine, { sel: parse(ref) }),
  diff: (_, before: Snapshot, after: Snapshot) => diff({ before: itemsOf(before), after: itemsOf(after) }),
  listeners: (engine, ref: string) => ({ ...listeners(engine, { sel: parse(ref) }), handlers: undefined }),
  probe: (engine) => ({ engine: engine.name, version: engine.version, internals: engine.probe() }),
};
