// Waits for what an action started, and for nothing that the game does anyway.
import { type Changes, SceneState } from './changes';
import type { Engine, Fn, SceneNode, Undo, WorkWatch } from './engine';
import { undoAll, wrap } from './plant';
import { frames, gameNow, inNewTask, later, nextFrame, sleep } from './time';

export const SETTLE_MS = 3000;
const MAX_FRAMES_IN_A_ROW = 8;
const ABANDONED_MS = 60_000;

export interface Settled {
  changed: Changes;
  /** When the action began, so that errors from the wait for its node are not laid at its door. */
  began: number;
  /** What was still under way when the wait gave up. */
  unsettled?: string;
  /** A hidden tab runs no frames, so what they would have changed is missing. */
  hidden?: true;
  held?: true;
}

export class Aftermath {
  private readonly before: SceneState;
  private readonly work: WorkWatch;
  private readonly undos: Undo[] = [];
  private readonly stop = undoAll(this.undos);
  /** The engine's work that is none of ours. */
  private foreign: Set<unknown>;
  /** What is waited for, with the milliseconds that it may take. */
  private readonly engineWork = new Map<unknown, number>();
  private readonly pageWork = new Set<unknown>();
  private readonly timerCallbacks = new Map<unknown, number>();
  private readonly began = Date.now();
  private causes = 0;
  /** How many frame callbacks in a row have led to the code that runs now. */
  private frameDepth = 0;
  private readonly loops = new WeakSet<object>();
  private adopting = true;
  private tooLong = false;

  constructor(
    private readonly engine: Engine,
    private readonly limit = SETTLE_MS,
  ) {
    this.before = new SceneState(engine);
    this.work = engine.watchWork(this.isCaused, this.proceed, (run) => {
      this.adopting = true;
      return this.within(run);
    });
    this.foreign = new Set(this.work.running().keys());
    const abandoned = later(() => this.stop(), ABANDONED_MS);
    this.undos.push(
      () => clearTimeout(abandoned),
      () => this.work.stop(),
      ...this.followPage(),
    );
  }

  /** Also if the client never asks for the end. */
  atEnd(undo: Undo): void {
    this.undos.push(undo);
  }

  private readonly isCaused = (): boolean => {
    const { event } = window;
    return this.causes > 0 || (event instanceof UIEvent && event.isTrusted);
  };

  /** Counts the rest of this task, with its promise callbacks, as caused by the action. */
  readonly proceed = (): void => {
    this.adopting = true;
    this.frameDepth = 0;
    this.causeRestOfTask();
  };

  private readonly causeRestOfTask = (): void => {
    this.causes++;
    // A frame may come before the next task, and what it starts is not the action's doing.
    let open = true;
    const close = () => {
      if (open) this.causes--;
      open = false;
    };
    const drain = (rounds: number) => (rounds > 0 ? queueMicrotask(() => drain(rounds - 1)) : close());
    drain(50);
    inNewTask(close);
  };

  /** What a timer or tween of ours starts is ours too, also after an `await` of it. The rest of its frame is not. */
  private within(run: () => unknown): unknown {
    queueMicrotask(this.causeRestOfTask);
    this.causes++;
    try {
      return run();
    } finally {
      this.causes--;
    }
  }

  private followPage(): Undo[] {
    const track = (): Undo => {
      const token = {};
      this.pageWork.add(token);
      return () => {
        this.pageWork.delete(token);
        this.proceed();
      };
    };
    const followPromise = (original: Fn, self: unknown, args: unknown[]) => {
      const promise = original.apply(self, args) as Promise<unknown>;
      if (!this.isCaused()) return promise;
      // The game gets a derived promise, so that a rejection it ignores is still reported.
      return promise.finally(track());
    };
    return [
      wrap(window, 'setTimeout', (original, _, args) => this.followTimer(original, args)),
      wrap(window, 'clearTimeout', (original, _, args) => {
        this.pageWork.delete(args[0]);
        return original.apply(window, args);
      }),
      wrap(window, 'requestAnimationFrame', (original, _, args) => this.followFrame(original, args[0])),
      wrap(window, 'cancelAnimationFrame', (original, _, args) => {
        this.pageWork.delete(`frame ${args[0]}`);
        return original.apply(window, args);
      }),
      wrap(window, 'fetch', followPromise),
      ...['json', 'text', 'arrayBuffer'].map((key) => wrap(Response.prototype, key, followPromise)),
      wrap(XMLHttpRequest.prototype, 'send', (original, request, args) => {
        if (this.isCaused()) {
          (request as XMLHttpRequest).addEventListener('load', this.proceed, { capture: true, once: true });
          (request as XMLHttpRequest).addEventListener('loadend', track(), { once: true });
        }
        return original.apply(request, args);
      }),
    ];
  }

  /** A few frames in a row are a delay, as Cocos makes between the steps of a load. More are a loop. */
  private followFrame(request: Fn, callback: unknown): unknown {
    const depth = this.frameDepth + 1;
    if (typeof callback !== 'function') return request.call(window, callback);
    if (!this.isCaused() || depth > MAX_FRAMES_IN_A_ROW) this.loops.add(callback);
    if (this.loops.has(callback)) return request.call(window, callback);
    const id = request.call(window, (time: number) => {
      this.pageWork.delete(`frame ${id}`);
      this.proceed();
      this.frameDepth = depth;
      callback(time);
    });
    if (!document.hidden) this.pageWork.add(`frame ${id}`);
    return id;
  }

  private followTimer(setTimer: Fn, [callback, delay, ...rest]: unknown[]): unknown {
    const pass = () => setTimer.call(window, callback, delay, ...rest);
    if (typeof callback !== 'function' || !this.isCaused()) return pass();
    // A function that keeps scheduling itself is a clock.
    const times = (this.timerCallbacks.get(callback) ?? 0) + 1;
    this.timerCallbacks.set(callback, times);
    if (times > 2 && this.pageWork.size === 0) return pass();
    if (Number(delay) > this.limit) {
      this.tooLong = true;
      return pass();
    }
    const fire = () => {
      this.pageWork.delete(id);
      this.proceed();
      callback.apply(window, rest);
    };
    const id = setTimer.call(window, fire, delay);
    this.pageWork.add(id);
    return id;
  }

  /** New engine work is ours only if it began when something of ours had just run. */
  private updateEngineWork(): void {
    const running = this.work.running();
    for (const work of this.engineWork.keys()) {
      if (running.has(work)) continue;
      this.engineWork.delete(work);
      this.adopting = true;
    }
    const foreign = new Set<unknown>();
    for (const [work, takes] of running) {
      if (this.engineWork.has(work)) continue;
      if (this.adopting && !this.foreign.has(work)) {
        this.engineWork.set(work, takes);
        this.work.follow?.(work, (run) => (this.engineWork.has(work) ? this.within(run) : run()));
      } else foreign.add(work);
    }
    this.foreign = foreign;
  }

  /** `direct` says that no frame has run since the action, so every change so far is its doing. */
  async settle(direct: boolean): Promise<Settled> {
    try {
      const immediate = direct ? this.textsNow() : undefined;
      const unsettled = this.limit > 0 ? await this.wait() : undefined;
      const after = new SceneState(this.engine);
      const suspects = this.before.relabelledIn(after).filter((node) => !immediate?.has(node));
      const changed = await this.withoutTicking(suspects, after);
      return {
        changed,
        began: this.began,
        unsettled,
        hidden: document.hidden || undefined,
        held: frames.areHeld || undefined,
      };
    } finally {
      this.stop();
    }
  }

  /** The changes so far, for a game that is stopped and so cannot settle. */
  now(): Settled {
    this.stop();
    return { changed: this.before.changesTo(new SceneState(this.engine)), began: this.began };
  }

  private textsNow(): Set<SceneNode> {
    const changed = new Set<SceneNode>();
    for (const [node, { label }] of this.before.rows) {
      if (label !== undefined && this.engine.textOf(node) !== label) changed.add(node);
    }
    return changed;
  }

  private async wait(): Promise<string | undefined> {
    const start = gameNow();
    for (let wasOverdue = false; ; ) {
      // One frame follows everything of ours: it runs start() and carries out destroy().
      this.updateEngineWork();
      const wasBusy = this.pageWork.size + this.engineWork.size > 0;
      const wasAdopting = this.adopting;
      this.adopting = false;
      await (document.hidden && wasBusy ? sleep(50) : nextFrame(this.engine));
      const stirred = this.adopting;
      this.adopting ||= wasAdopting;
      this.updateEngineWork();
      this.adopting = stirred;
      const waiting = this.pageWork.size + (document.hidden ? 0 : this.engineWork.size);
      if (waiting === 0 && !stirred && (!wasBusy || document.hidden)) {
        return this.tooLong ? `a timer of over ${this.limit} ms` : undefined;
      }
      if (frames.areHeld) return waiting > 0 ? `${waiting} timers, tweens or loads, since the game is held` : undefined;
      const allowed = Math.max(this.limit, ...this.engineWork.values());
      if (gameNow() - start <= allowed) continue;
      if (waiting > 0) return `${waiting} timers, tweens or loads after ${allowed} ms`;
      if (wasOverdue) return `work that starts more work after ${allowed} ms`;
      // What ended late, as a slow load does, still gets its last frame.
      wasOverdue = true;
    }
  }

  /** Leaves out the labels that go on changing by themselves. */
  private async withoutTicking(suspects: SceneNode[], after: SceneState): Promise<Changes> {
    if (suspects.length > 0 && this.limit > 0) {
      await nextFrame(this.engine);
      await nextFrame(this.engine);
    }
    for (const node of suspects) {
      const [was, row] = [this.before.rows.get(node), after.rows.get(node)];
      if (was && row && this.engine.textOf(node) !== row.label) was.label = row.label;
    }
    return this.before.changesTo(after);
  }
}
