// What differs between two states of the scene.
import type { Engine, SceneNode } from './engine';
import { quietly } from './quiet';
import { Refs, walk } from './refs';
import { type Descriptor, describeNode } from './scene';

interface Row {
  active?: boolean;
  label?: string;
}

export interface Changes {
  appeared: Descriptor[];
  disappeared: Descriptor[];
  activated: Descriptor[];
  deactivated: Descriptor[];
  labelChanged: { ref: string; from?: string; to?: string }[];
  /** Nodes with another parent, and the refs that they had. */
  moved?: { ref: string; from: string }[];
  truncated?: true;
}

type Kind = Exclude<keyof Changes, 'truncated' | 'moved'>;

const MAX_CHANGES = 1000;

function compare<K, R extends Row>(
  before: Map<K, R>,
  after: Map<K, R>,
  describe: (key: K, row: R, gone: boolean) => Descriptor,
  limit: number,
): Changes {
  const changes: Changes = { appeared: [], disappeared: [], activated: [], deactivated: [], labelChanged: [] };
  const hasRoom = (kind: Kind) => {
    if (changes[kind].length >= limit) changes.truncated = true;
    return changes[kind].length < limit;
  };
  for (const [key, now] of after) {
    const was = before.get(key);
    const isActive = now.active !== false;
    const kind = !was
      ? 'appeared'
      : (was.active !== false) === isActive
        ? null
        : isActive
          ? 'activated'
          : 'deactivated';
    if (kind && hasRoom(kind)) changes[kind].push(describe(key, now, false));
    if (was && was.label !== now.label && hasRoom('labelChanged')) {
      changes.labelChanged.push({ ref: describe(key, now, false).ref, from: was.label, to: now.label });
    }
  }
  for (const [key, was] of before)
    if (!after.has(key) && hasRoom('disappeared')) changes.disappeared.push(describe(key, was, true));
  return changes;
}

/** Compares two snapshots by ref. */
export function diff({ before, after }: { before: Descriptor[]; after: Descriptor[] }): Changes {
  const byRef = (items: Descriptor[]) => new Map(items.map((item) => [item.ref, item]));
  return compare(byRef(before), byRef(after), (_, item) => item, Number.POSITIVE_INFINITY);
}

interface LiveRow extends Row {
  parent: SceneNode | null;
  name: string;
}

/** The scene at one moment. Nodes are told apart by identity, so a removed sibling does not rename the rest. */
export class SceneState {
  readonly rows = new Map<SceneNode, LiveRow>();
  private readonly root: SceneNode | null;

  constructor(private readonly engine: Engine) {
    const { rows } = this;
    this.root = engine.root();
    const visit = (node: SceneNode) => {
      if (engine.isOverlay(node)) return false;
      const parent = engine.parent(node);
      const active = engine.isActive(node) && rows.get(parent as SceneNode)?.active !== false;
      rows.set(node, { parent, name: engine.nameOf(node), active, label: engine.textOf(node) });
      return true;
    };
    quietly(() => this.root && walk(engine, this.root, visit));
  }

  /** The nodes that are in both states with different texts. */
  relabelledIn(later: SceneState): SceneNode[] {
    const nodes: SceneNode[] = [];
    for (const [node, row] of later.rows) {
      if (row.label !== undefined && this.rows.has(node) && this.rows.get(node)?.label !== row.label) nodes.push(node);
    }
    return nodes;
  }

  changesTo(later: SceneState): Changes {
    const refs = new Refs(this.engine);
    let formerRefs: Refs | undefined;
    const describe = (node: SceneNode, row: LiveRow, gone: boolean): Descriptor => {
      const active = row.active ? undefined : false;
      if (!gone && refs.find(node) !== undefined) return { ...describeNode(this.engine, refs, node), active };
      formerRefs ??= this.refs();
      return { ref: formerRefs.of(node), label: row.label, active };
    };
    const changes = compare(this.rows, later.rows, describe, MAX_CHANGES);
    for (const [node, row] of later.rows) {
      const was = this.rows.get(node);
      if (!was || was.parent === row.parent) continue;
      changes.moved ??= [];
      if (changes.moved.length === MAX_CHANGES) changes.truncated = true;
      else changes.moved.push({ ref: describe(node, row, false).ref, from: describe(node, was, true).ref });
    }
    return changes;
  }

  /** Refs as they were, for nodes that are gone. */
  private refs(): Refs {
    const families = Map.groupBy(this.rows.keys(), (node) => this.rows.get(node)?.parent);
    return new Refs(this.engine, {
      root: () => this.root,
      parent: (node) => this.rows.get(node)?.parent ?? null,
      children: (node) => families.get(node) ?? [],
      nameOf: (node) => this.rows.get(node)?.name ?? '',
    });
  }
}
