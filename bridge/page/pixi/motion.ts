// What a PixiJS game has under way. Its tickers and tween libraries are out of sight, so their effect is watched.
import type { Undo, WorkWatch } from '../core/engine';
import { gameNow } from '../core/time';
import { eachShown, type Movement, poseOf } from './movement';
import type { Container } from './types';

/** Motion has ended after this many frames without any. */
const QUIET_FRAMES = 3;
/** Motion that begins this close to the end of another is taken to follow from it. */
const HANDOVER_FRAMES = 2;
/** After this long, motion that looks like a loop is taken for one. */
const LOOP_MS = 1000;
/** A game that draws on demand has no frames to count. */
const FRAME_MS = 90;
/** A node with this many moving children is a layer of bullets or particles, and new ones are none of ours. */
const SWARM = 3;

interface Mover {
  /** The pieces of work that it keeps alive. */
  work: Set<object>;
  firstFrame: number;
  lastFrame: number;
  began: number;
  firstRotation: number;
  direction: number;
  /** It came into view moving, may have moved before, has turned back, or has come full circle. */
  mayLoop: boolean;
}

export class Motion implements WorkWatch {
  private readonly poses = new Map<Container, number>();
  private readonly movers = new Map<Container, Mover>();
  private readonly ignored = new Set<Container>();
  private readonly suspected = new Set<Container>();
  private readonly spawned = new Set<Container>();
  private readonly movingChildren = new Map<Container | null, number>();
  private frame = 0;
  private sampled: { frameCount: number; time: number } | undefined;
  private calls = 0;

  constructor(
    private readonly stages: () => Container[],
    private readonly frameCount: () => number,
    movementOn: (stage: Container) => Movement,
    readonly stop: Undo,
  ) {
    for (const stage of stages()) this.noteMovers(stage, movementOn(stage));
  }

  private noteMovers(stage: Container, movement: Movement): void {
    eachShown([stage], (node) => {
      this.poses.set(node, poseOf(node));
      const isMoving = movement.isMoving(node);
      if (isMoving === 'maybe') this.suspected.add(node);
      if (isMoving !== true) return;
      this.ignored.add(node);
      this.movingChildren.set(node.parent, (this.movingChildren.get(node.parent) ?? 0) + 1);
    });
  }

  running(): Map<unknown, number> {
    const work = new Map<unknown, number>();
    if (this.calls++ === 0) return work; // the action has not run yet
    const [frameCount, time] = [this.frameCount(), gameNow()];
    if (!this.sampled || frameCount !== this.sampled.frameCount || time - this.sampled.time > FRAME_MS) {
      this.sampled = { frameCount, time };
      this.sample(time);
    }
    // A tween's first frame may leave everything where it was.
    if (this.frame === 1) work.set(this, 0);
    for (const mover of this.movers.values()) for (const piece of mover.work) work.set(piece, 0);
    return work;
  }

  private sample(time: number): void {
    const frame = ++this.frame;
    const begun = {};
    eachShown(this.stages(), (node) => {
      const [was, pose] = [this.poses.get(node), poseOf(node)];
      if (pose === was || this.ignored.has(node)) return;
      this.poses.set(node, pose);
      if (was === undefined && this.isOfSwarm(node)) this.spawned.add(node);
      if (this.spawned.has(node)) return;
      const direction = Math.sign(pose - (was ?? pose));
      const mover = this.movers.get(node) ?? {
        work: new Set([begun]),
        firstFrame: frame,
        lastFrame: frame,
        began: time,
        firstRotation: node.rotation,
        direction,
        mayLoop: was === undefined || this.suspected.has(node),
      };
      mover.mayLoop ||= direction === -mover.direction || Math.abs(node.rotation - mover.firstRotation) > 2 * Math.PI;
      [mover.direction, mover.lastFrame] = [direction, frame];
      this.movers.set(node, mover);
    });
    this.handOver();
    for (const [node, { lastFrame, mayLoop, began }] of this.movers) {
      const loops = mayLoop && lastFrame === frame && time - began > LOOP_MS;
      if (loops) this.ignored.add(node);
      if (loops || frame - lastFrame >= QUIET_FRAMES) this.movers.delete(node);
    }
  }

  private isOfSwarm({ parent }: Container): boolean {
    return (parent !== null && this.spawned.has(parent)) || (this.movingChildren.get(parent) ?? 0) >= SWARM;
  }

  /** New motion carries on the work of motion that has just ended, as in a chain, and of its siblings, as in a stagger. */
  private handOver(): void {
    const ended = new Set<object>();
    const ofFamilies = new Map<Container | null, Set<object>>();
    for (const [{ parent }, { work, lastFrame }] of this.movers) {
      const family = ofFamilies.get(parent) ?? new Set();
      ofFamilies.set(parent, family);
      for (const piece of work) (lastFrame < this.frame ? ended : family).add(piece);
    }
    for (const [{ parent }, { work, firstFrame }] of this.movers) {
      if (this.frame - firstFrame > HANDOVER_FRAMES) continue;
      for (const piece of [...ended, ...(ofFamilies.get(parent) ?? [])]) work.add(piece);
    }
  }
}
