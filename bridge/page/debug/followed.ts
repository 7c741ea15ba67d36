// A selector says where an object is when the breakpoint binds. From then on, the breakpoint stays with the object.
import type { Engine, SceneNode } from '../core/engine';
import { attempt, Failure } from '../core/failure';
import { memberSuffix, Refs, walk } from '../core/refs';
import {
  findComponent,
  findNode,
  follow,
  isNamed,
  type MemberPlace,
  memberOf,
  type Place,
  type Segment,
  type Step,
} from '../core/resolve';
import type { Spec } from './targets';
import { WeakList } from './weak';

/** Whether a path leads to a node, whatever its indexes say. */
function isOnPath(engine: Engine, node: SceneNode | null, path: Segment[], length = path.length): boolean {
  const segment = path[length - 1];
  if (!node || !segment) return node !== null && node === engine.root();
  if (!isNamed(engine, node, segment.name)) return false;
  for (let above = engine.parent(node); above; above = segment.deep ? engine.parent(above) : null) {
    if (isOnPath(engine, above, path, length - 1)) return true;
  }
  return false;
}

/** Every node that a path leads to, whatever its indexes say. */
function nodesOnPath(engine: Engine, path: Segment[]): SceneNode[] {
  const root = engine.root();
  let nodes = root ? [root] : [];
  for (const { name, deep } of path) {
    const found = new Set<SceneNode>();
    for (const parent of nodes) {
      walk(engine, parent, (node) => {
        if (isNamed(engine, node, name)) found.add(node);
        return deep === true;
      });
    }
    nodes = [...found];
  }
  return nodes;
}

function isLeaving(engine: Engine, value: object): boolean {
  for (let node = engine.nodeOf(value); node; node = engine.parent(node))
    if (engine.lifeOf(node) !== 'alive') return true;
  return engine.lifeOf(value) !== 'alive';
}

/** The scene as it will be once the frame's dying nodes are gone. */
const withoutDying = (engine: Engine): Engine => ({
  ...engine,
  children: (node) => engine.children(node).filter((child) => engine.lifeOf(child) === 'alive'),
});

/** The nodes or components that one selector has named, for as long as they live. */
export class Followed {
  private readonly members = new WeakList<object>();
  /** The namesakes at the last survey. One that slides into the selector's index is not new there. */
  private bystanders = new WeakSet<SceneNode>();
  /** The namesakes that have joined since. One of these is new only where it puts itself. */
  private latecomers = new WeakSet<SceneNode>();
  private hasBound = false;
  private wasBoundAtSurvey = false;
  /** The selector's steps after the component. */
  steps: Step[] = [];

  constructor(private readonly spec: Spec) {}

  living(engine: Engine): object[] {
    const living: object[] = [];
    for (const member of this.members) {
      if (engine.lifeOf(member) === 'destroyed') this.members.delete(member);
      else living.push(member);
    }
    return living;
  }

  /** Whether it is sure that the selector names nothing new, at this node or at any. */
  isSettled(engine: Engine, node?: SceneNode | null): boolean {
    if (node && this.bystanders.has(node)) return true;
    const { path } = this.spec.sel;
    const holdsPath = (member: object) => path && isOnPath(engine, engine.nodeOf(member), path);
    return this.living(engine).some((member) => holdsPath(member) && !isLeaving(engine, member));
  }

  /** Whether its last object has gone since the last survey. */
  hasLostAll(engine: Engine): boolean {
    return this.wasBoundAtSurvey && this.living(engine).length === 0;
  }

  noteJoin(node: SceneNode): void {
    if (this.hasBound && this.isIndexed) this.latecomers.add(node);
  }

  private get isIndexed(): boolean {
    return this.spec.sel.path?.some(({ index }) => index !== undefined) === true;
  }

  private admitNewcomer(engine: Engine, joined?: object): void {
    const { sel, kind } = this.spec;
    const { hasBound } = this;
    // A namesake that comes later does not undo the choice.
    const node = findNode(hasBound ? withoutDying(engine) : engine, sel, {
      strict: !hasBound,
      pressable: kind === 'press',
    });
    const [member, steps] = sel.member ? findComponent(engine, node, sel.member) : [node, []];
    const hasSlid =
      this.bystanders.has(node) || (this.latecomers.has(node) && node !== (joined && engine.nodeOf(joined)));
    if (hasSlid || (hasBound && isLeaving(engine, member))) return;
    this.members.add(member);
    [this.steps, this.hasBound] = [steps, true];
  }

  /** Takes in what is new at a vacated path. It throws the Failure that leaves it with nothing. */
  resolve(engine: Engine, joined?: object): object[] {
    const problem = this.isSettled(engine) ? undefined : attempt(() => this.admitNewcomer(engine, joined));
    const living = this.living(engine);
    if (living.length === 0) throw problem ?? new Failure('not-found', 'its node has been destroyed');
    return living;
  }

  /** Like `resolve`, between the game's edits of the scene. With all its objects destroyed, it starts afresh. */
  private survey(engine: Engine): object[] {
    if (this.living(engine).length === 0) [this.bystanders, this.latecomers] = [new WeakSet(), new WeakSet()];
    this.wasBoundAtSurvey = false;
    const living = this.resolve(engine);
    this.wasBoundAtSurvey = true;
    if (this.isIndexed) this.bystanders = new WeakSet(nodesOnPath(engine, this.spec.sel.path ?? []));
    this.latecomers = new WeakSet();
    return living;
  }

  /** After a join, or else as a survey. */
  update(engine: Engine, joined?: object): object[] {
    return joined ? this.resolve(engine, joined) : this.survey(engine);
  }

  /** The selector's member on one of the objects. */
  placeOn(engine: Engine, member: object): MemberPlace {
    return memberOf(follow(member, this.steps, () => selectorOf(engine, member)));
  }

  /** The selector as it reads now, for the first object that is in the scene. */
  ref(engine: Engine): string | undefined {
    const [living, refs] = [this.living(engine), new Refs(engine)];
    const shown = living.find((member) => refs.find(engine.nodeOf(member) ?? member) !== undefined) ?? living[0];
    if (!shown || !this.spec.sel.member) return shown && refs.of(shown);
    return selectorOf(engine, shown, refs) + suffixOf(this.steps);
  }
}

const selectorOf = (engine: Engine, member: object, refs = new Refs(engine)): string =>
  refs.select(member) + (engine.nodeOf(member) === member ? ':Node' : '');

export const keyOf = (step: Step): string => step.name ?? String(step.index);

export const suffixOf = (steps: Step[]): string => steps.map((step) => memberSuffix(keyOf(step))).join('');

/** The members on the way to a place, and then the place. */
export const linksOf = (place: Place): Place[] => [...(place.via ? linksOf(place.via) : []), place];
