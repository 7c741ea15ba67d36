// The engine's timers and tweens. A build may mangle their private names, so they are told by their shape.
import { isObject } from '../core/resolve';
import type { Action, ActionTarget, CC, Timer } from './types';

const objectsIn = (owner: object): object[] => Object.values(owner).filter(isObject);

/** They have no prototype, unlike the entry that the scheduler keeps while it runs one, and after that has thrown. */
const tablesOf = (scheduler: object): object[] =>
  objectsIn(scheduler).filter((value) => Object.getPrototypeOf(value) === null);

export const hasTimers = (cc: CC): boolean => tablesOf(cc.director.getScheduler()).length > 0;

/** An entry of the timers' table has a list, and its last flag says whether that is paused. One of the updates' table has no flag. */
function timersOf(entry: object): [Timer, boolean][] {
  const fields: unknown[] = Object.values(entry);
  const paused = fields.findLast((field) => typeof field === 'boolean');
  const timers: Timer[] = fields.find(Array.isArray) ?? [];
  return paused === undefined ? [] : timers.map((timer) => [timer, paused]);
}

/** Each scheduled timer, and whether its target is paused. */
export const allTimers = (cc: CC): [Timer, boolean][] =>
  tablesOf(cc.director.getScheduler()).flatMap(objectsIn).flatMap(timersOf);

export const runsForever = (timer: Timer): boolean =>
  timer._runForever ?? Object.values(timer).some((value) => typeof value === 'number' && value >= 2 ** 53 - 2);

const tweenManager = ({ director }: CC): object | undefined =>
  director._actionManager ?? director.getSystem?.('TWEEN')?.ActionManager;

/** The tweens and actions that are not paused. */
export function runningActions(cc: CC): Action[] {
  const targets: ActionTarget[] = objectsIn(tweenManager(cc) ?? {})
    .filter(Array.isArray)
    .flat();
  return targets.flatMap(({ actions, paused }) => (!paused && actions) || []);
}

const INSTANT = 1e-3;
const AGES = 1e5;

const isAction = (value: unknown): value is Action => isObject(value) && 'isDone' in value;
const secondsOf = (action: Action): number => action.getDuration?.() ?? 0;

/** repeatForever claims to take no time, although what it repeats does. Inside a sequence it is a huge number of repeats. */
export function isEndless(action: Action): boolean {
  const seconds = secondsOf(action);
  const parts = Object.values(action).flat().filter(isAction);
  return seconds > AGES || parts.some((part) => (seconds < INSTANT && secondsOf(part) > INSTANT) || isEndless(part));
}
