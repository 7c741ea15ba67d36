// What a Cocos game has under way.
import type { Bag, Fn, Undo, WorkWatch } from '../core/engine';
import { undoAll, wrap } from '../core/plant';
import { isObject } from '../core/resolve';
import type { Action, CC, Timer } from './types';

const LOAD_MS = 10_000;

interface TimerEntry {
  target: object;
  paused: boolean;
  timers: Timer[] | null;
}

/** A build may mangle the scheduler's private names, so its tables are told by their shape. */
const tablesOf = (cc: CC): object[] =>
  Object.values(cc.director.getScheduler()).filter((value) => isObject(value) && !Array.isArray(value));

export const hasTimers = (cc: CC): boolean => tablesOf(cc).length > 0;

const holdsTimers = (table: object): boolean => {
  for (const key in table) return Object.hasOwn(Object((table as Bag)[key]), 'timers');
  return false;
};

/** Each scheduled timer, with its target and whether that is paused. */
export function allTimers(cc: CC): [Timer, object, boolean][] {
  const entries: TimerEntry[] = Object.values(tablesOf(cc).find(holdsTimers) ?? {});
  return entries.flatMap(({ target, paused, timers }) =>
    (timers ?? []).map((timer): [Timer, object, boolean] => [timer, target, paused]),
  );
}

/** Mangled, it is known by its number of repeats. */
const runsForever = (timer: Timer): boolean =>
  timer._runForever ?? Object.values(timer).some((value) => typeof value === 'number' && value >= 2 ** 53 - 2);

/** repeatForever has an inner action and no count; inside a sequence it is a Repeat with a huge one. */
function isEndless(action: Action): boolean {
  if (action._innerAction && !((action._times ?? Number.POSITIVE_INFINITY) < 1e6)) return true;
  return [action._innerAction, ...(action._actions ?? [])].some((part) => part && isEndless(part));
}

export function watchWork(cc: CC, caused: () => boolean, proceed: () => void): WorkWatch {
  const { director } = cc;
  const loads = new Set<object>();
  const followLoads = wrap(cc.assetManager?.pipeline ?? {}, 'async', (original, pipeline, args) => {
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
  });
  const followOnce = wrap(director, 'once', (original, self, args) => {
    // Ours goes first, so that the game's callback counts as caused.
    if (caused() && /_(update|draw|frame)$/.test(String(args[0]))) {
      const frame = {};
      loads.add(frame);
      original.call(self, args[0], () => loads.delete(frame) && proceed());
    }
    return original.apply(self, args);
  });
  const undos: Undo[] = [followLoads, followOnce];
  const followed = new Set<unknown>();
  const follow: WorkWatch['follow'] = (work, within) => {
    if (!isObject(work) || followed.has(work)) return;
    followed.add(work);
    const key = 'step' in work ? 'step' : 'update';
    undos.push(wrap(work, key, (original, self, args) => within(() => original.apply(self, args))));
  };
  const running = () => {
    const work = new Map<unknown, number>();
    for (const load of loads) work.set(load, LOAD_MS);
    if (director._loadingScene) work.set(`scene ${director._loadingScene}`, LOAD_MS);
    for (const [timer, , paused] of allTimers(cc)) if (!paused && !runsForever(timer)) work.set(timer, 0);
    const tweens = director._actionManager ?? director._systems?.find((system) => system.ActionManager)?.ActionManager;
    for (const { actions, paused } of tweens?._arrayTargets ?? []) {
      for (const action of (!paused && actions) || []) if (!isEndless(action)) work.set(action, 0);
    }
    return work;
  };
  return { running, follow, stop: undoAll(undos) };
}
