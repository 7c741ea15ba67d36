// Stops the game's frames, and lets a given number through.
import { SceneState } from './changes';
import type { Engine, Fn, Undo } from './engine';
import type { Patches } from './patches';
import type { Selector } from './resolve';
import { clock, frames, later, nextFrame } from './time';

interface HoldArgs {
  sel?: Selector;
  at?: 'before' | 'after';
  holdMs?: number;
}

const ADVANCE = 'advance';

export class Hold {
  private plan: { sel?: string; at?: string; holdMs?: number } | undefined;
  private held: { since: number; undo: Undo } | undefined;
  /** The frame count up to which a held engine may run. */
  private allowedFrames = 0;

  constructor(
    private readonly triggers: Patches,
    private readonly ended: () => void,
  ) {}

  get isActive(): boolean {
    return this.plan !== undefined;
  }

  /** With a method, the objects are those that Patches.apply takes. */
  begin(engine: Engine, { sel, at, holdMs }: HoldArgs, objects: unknown[]) {
    this.release();
    const fire = (): Fn => () => this.freeze(engine);
    const hooks = at === 'before' ? [fire, undefined, undefined] : [undefined, fire, undefined];
    const ref = sel && this.triggers.apply(engine, { sel }, [...hooks, ...objects.slice(hooks.length)]).ref;
    this.plan = { sel: ref, at, holdMs };
    if (!sel) this.freeze(engine);
    return this.status();
  }

  private freeze(engine: Engine): void {
    if (this.held || !this.plan) return;
    const ms = this.plan.holdMs ?? Number.POSITIVE_INFINITY;
    const expire = () => {
      this.release();
      this.ended();
    };
    let undo: Undo;
    if (clock) {
      clock.hold(ms, expire);
      undo = clock.release;
    } else {
      const timer = this.plan.holdMs && later(expire, ms);
      const unhold = engine.holdFrames(() => engine.frameCount() < this.allowedFrames);
      undo = () => {
        clearTimeout(timer);
        unhold();
      };
    }
    if (!clock) this.stopAdvancing();
    this.held = { since: Date.now(), undo };
    frames.areHeld = true;
  }

  release() {
    const { held } = this;
    this.triggers.clear(this.triggers.select(null, {}));
    held?.undo();
    [this.plan, this.held, frames.areHeld] = [undefined, undefined, false];
    return { resumed: held !== undefined, wasHeld: held !== undefined, heldMs: held ? Date.now() - held.since : 0 };
  }

  status() {
    const { plan, held } = this;
    return {
      ...plan,
      armed: plan !== undefined && !held,
      held: held !== undefined,
      sinceMs: held && Date.now() - held.since,
    };
  }

  /** A hold that begins meanwhile ends it. */
  async advance(engine: Engine, span: { frames?: number; ms?: number }) {
    const [before, began] = [new SceneState(engine), Date.now()];
    if (clock) await clock.run({ frames: span.frames ?? 0, id: ADVANCE, isUrgent: true });
    else await this.awaitFrames(engine, span);
    const changed = before.changesTo(new SceneState(engine));
    return { changed, began, held: frames.areHeld || undefined, hidden: document.hidden || undefined };
  }

  private async awaitFrames(engine: Engine, { frames: count, ms = 0 }: { frames?: number; ms?: number }) {
    const [epoch, end] = [frames.epoch, performance.now() + ms];
    const last = engine.frameCount() + (count ?? Number.POSITIVE_INFINITY);
    this.allowedFrames = last;
    // A game that draws on demand has no frames to count, so each wait counts as one.
    for (let waits = 0; count ? waits < count && engine.frameCount() < last : performance.now() < end; waits++) {
      if (epoch !== frames.epoch || document.hidden) break;
      await nextFrame(engine, true);
    }
    this.allowedFrames = 0;
  }

  stopAdvancing(): void {
    frames.epoch++;
    this.allowedFrames = 0;
    clock?.cancel(ADVANCE);
  }
}
