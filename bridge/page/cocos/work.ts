// What a Cocos game has under way.
import type { Bag, Fn, Undo, Within, WorkWatch } from '../core/engine';
import { undoAll, wrap } from '../core/plant';
import { isObject, lookUp } from '../core/resolve';
import { awaitsStart } from './lifecycle';
import { allTimers, isEndless, runningActions, runsForever } from './schedules';
import type { CC, Component } from './types';

const LOAD_MS = 10_000;

/** The methods that run a timer or an action. If those are mangled, any may. */
function runnersOf(work: object): string[] {
  const known = ['step', 'update'].find((key) => key in work);
  return known ? [known] : Object.keys(Object.getPrototypeOf(work));
}

/** The engine puts off the `start` of a component that the action has enabled until a frame, which is not the action's. */
function followStarts({ director }: CC, caused: () => boolean, resume: Within): Undo {
  const starting = new Set<unknown>();
  const holders = new Set<object>();
  const undos = [
    wrap(director._compScheduler ?? {}, 'enableComp', (enable, scheduler, args) => {
      const component = args[0] as Component;
      const holder = caused() && awaitsStart(component) ? lookUp(component, 'start')?.holder : undefined;
      if (holder) starting.add(component);
      if (holder && !holders.has(holder)) {
        holders.add(holder);
        undos.push(wrap(holder, 'start', followStart));
      }
      return enable.apply(scheduler, args);
    }),
  ];
  function followStart(start: Fn, component: unknown, args: unknown[]): unknown {
    const run = () => start.apply(component, args);
    return starting.delete(component) ? resume(run) : run();
  }
  return undoAll(undos);
}

export function watchWork(cc: CC, caused: () => boolean, proceed: () => void, resume: Within): WorkWatch {
  const { director } = cc;
  const loads = new Set<object>();
  const followLoad: Parameters<typeof wrap>[2] = (original, pipeline, args) => {
    const task = args[0] as { onComplete?: Fn | null };
    const { onComplete } = task;
    if (onComplete && caused()) {
      const load = {}; // tasks are pooled, so one cannot stand for itself
      loads.add(load);
      task.onComplete = function (...results) {
        loads.delete(load);
        proceed();
        return onComplete.apply(this, results);
      };
    }
    return original.apply(pipeline, args);
  };
  // Preloads go through the second.
  const pipelines = ['pipeline', 'fetchPipeline'].map((key) => (cc.assetManager as Bag | undefined)?.[key]);
  const followOnce = wrap(director, 'once', (original, self, args) => {
    // Ours goes first, so that the game's callback counts as caused.
    if (caused() && /_(update|draw|frame)$/.test(String(args[0]))) {
      const frame = {};
      loads.add(frame);
      original.call(self, args[0], () => loads.delete(frame) && proceed());
    }
    return original.apply(self, args);
  });
  const undos: Undo[] = [
    ...pipelines.map((pipeline) => wrap(pipeline ?? {}, 'async', followLoad)),
    followOnce,
    followStarts(cc, caused, resume),
  ];
  const followed = new Set<unknown>();
  const follow: WorkWatch['follow'] = (work, within) => {
    if (!isObject(work) || followed.has(work)) return;
    followed.add(work);
    for (const key of runnersOf(work))
      undos.push(wrap(work, key, (original, self, args) => within(() => original.apply(self, args))));
  };
  const running = () => {
    const work = new Map<unknown, number>();
    for (const load of loads) work.set(load, LOAD_MS);
    if (director._loadingScene) work.set(`scene ${director._loadingScene}`, LOAD_MS);
    for (const [timer, paused] of allTimers(cc)) if (!paused && !runsForever(timer)) work.set(timer, 0);
    for (const action of runningActions(cc)) if (!isEndless(action)) work.set(action, 0);
    return work;
  };
  return { running, follow, stop: undoAll(undos) };
}
