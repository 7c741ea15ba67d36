// Which nodes were moving before an action. It is known beforehand, so that the action need not wait for a frame.
import { gameNow } from '../core/time';
import type { Container } from './types';
import { changesOf, groupAbove, placementOf } from './versions';

const LATELY_FRAMES = 2;
/** A node that has been placed, and no more, has fewer changes. */
const MOVER_CHANGES = 8;
const MOVER_FRAMES = 4;
/** The log ends by itself, so a game that we have left does not pay for it. */
const LOG_MS = 60_000;

export interface Movement {
  isMoving(node: Container): boolean | 'maybe';
}

/** One number that changes with anything that is tweened. The weights keep changes from cancelling out. */
export function poseOf(node: Container): number {
  const { position: at, scale, pivot, rotation } = placementOf(node);
  const place = at.x + 1.3 * at.y - 0.7 * pivot.x - 0.9 * pivot.y;
  return place + 101 * scale.x + 131 * scale.y + 59 * rotation + 211 * node.alpha || 0;
}

export function eachShown(stages: (Container | null)[], visit: (node: Container) => void): void {
  const pending = [...stages];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (!node.visible) continue;
    visit(node);
    for (const child of node.children) pending.push(child);
  }
}

function changedLately(node: Container): boolean {
  const [{ updateTick }, group] = [node, groupAbove(node)];
  return group !== null && updateTick >= 0 && group.updateTick - updateTick <= LATELY_FRAMES;
}

/** PixiJS 8 stamps a tick on what moves, but on its children and on new nodes too; only a mover has many changes. */
export const stampedMovement: Movement = {
  isMoving: (node) =>
    changedLately(node) && changesOf(node) >= (node.parent && changedLately(node.parent) ? 30 : MOVER_CHANGES),
};

/** PixiJS 7 does not record when a node moved, so this looks at each frame while the game is being debugged. */
export class MovementLog implements Movement {
  private entries = new WeakMap<Container, { pose: number; lastFrame: number; streak: number }>();
  /** How many frames have followed the first look. */
  private frame = 0;
  private lastCount: number | undefined;
  private endsAt = 0;

  constructor(
    private readonly root: () => Container | null,
    private readonly frameCount: () => number,
  ) {}

  keep(): void {
    this.endsAt = gameNow() + LOG_MS;
    if (this.lastCount !== undefined) return;
    [this.entries, this.frame] = [new WeakMap(), -1];
    this.tick();
  }

  private readonly tick = (): void => {
    if (gameNow() > this.endsAt) {
      this.lastCount = undefined;
      return;
    }
    this.look();
    requestAnimationFrame(this.tick);
  };

  private look(): void {
    const count = this.frameCount();
    if (count === this.lastCount) return;
    this.lastCount = count;
    const frame = ++this.frame;
    eachShown([this.root()], (node) => {
      const [entry, pose] = [this.entries.get(node), poseOf(node)];
      if (!entry) this.entries.set(node, { pose, lastFrame: frame, streak: 0 });
      if (!entry || entry.pose === pose) return;
      entry.streak = frame - entry.lastFrame > LATELY_FRAMES ? 1 : entry.streak + 1;
      [entry.pose, entry.lastFrame] = [pose, frame];
    });
  }

  isMoving(node: Container): boolean | 'maybe' {
    if (this.frame === 0) return changesOf(node) >= MOVER_CHANGES && 'maybe';
    const entry = this.entries.get(node);
    if (!entry || this.frame - entry.lastFrame >= LATELY_FRAMES) return false;
    return entry.streak >= Math.min(this.frame, MOVER_FRAMES);
  }
}
