// The page's applications as one scene: the stages of the others are the last children of the main one's.
import type { Undo } from '../core/engine';
import { undoAll, wrap } from '../core/plant';
import { adoptPixi, elementOf, type Host, mainHost, stagedHosts, stageOf } from './hosts';
import type { Container } from './types';

export class Apps {
  private hasBegun = false;
  /** Of those that have been listed beside the main one. */
  private readonly numbers = new WeakMap<Host, number>();
  private readonly met = new WeakSet<Host>();

  constructor(
    private chosen: Host,
    private readonly meet: (host: Host, stage: Container) => void,
  ) {}

  /** It stays the same, so that selectors do. One that stands in for a destroyed one gives way to a larger. */
  main(): Host {
    if (!this.hasBegun || !stageOf(this.chosen) || this.numbers.has(this.chosen)) {
      this.chosen = mainHost() ?? this.chosen;
      this.greet(this.chosen);
    }
    return this.chosen;
  }

  private greet(host: Host): void {
    const stage = stageOf(host);
    if (!stage || this.met.has(host)) return;
    this.met.add(host);
    this.meet(host, stage);
  }

  /** The main one first. The others count while they are on the page and have drawn a stage of their own. */
  all(): Host[] {
    const main = this.main();
    const [apps, stages] = [[main], new Set([stageOf(main)])];
    for (const host of stagedHosts()) {
      const stage = host.renderer.lastObjectRendered;
      if (!stage || stage.parent || stages.has(stage) || !elementOf(host).isConnected) continue;
      this.greet(host);
      stages.add(stage);
      apps.push(host);
    }
    return apps;
  }

  stages(): Container[] {
    return this.all().flatMap((host) => stageOf(host) ?? []);
  }

  /** An application has an empty stage while it loads, which is no scene yet. */
  root(): Container | null {
    this.hasBegun ||= this.stages().some((stage) => stage.children.length > 0);
    return this.hasBegun ? stageOf(this.main()) : null;
  }

  /** The application other than the main one that a parentless node is the stage of. */
  private otherWith(top: Container): Host | undefined {
    return top === stageOf(this.main()) ? undefined : this.all().find((host) => stageOf(host) === top);
  }

  /** A node that is on no stage goes with the main one. */
  of(node: Container): Host {
    return this.otherWith(topOf(node)) ?? this.main();
  }

  holds(node: Container): boolean {
    return topOf(node) === stageOf(this.of(node));
  }

  children(node: Container): readonly Container[] {
    const others = !node.parent && node === stageOf(this.main()) ? this.stages().slice(1) : undefined;
    return others?.length ? [...node.children, ...others] : node.children;
  }

  parent(node: Container): Container | null {
    return node.parent ?? (this.otherWith(node) ? stageOf(this.main()) : null);
  }

  /** Undefined for any node but another application's stage. */
  nameOf(node: Container): string | undefined {
    const host = node.parent ? undefined : this.otherWith(node);
    if (!host) return undefined;
    const others = this.all().slice(1);
    for (const other of others) {
      const isTaken = (number: number) => others.some((each) => each !== other && this.numbers.get(each) === number);
      let number = this.numbers.get(other) ?? 2;
      while (isTaken(number)) number++;
      this.numbers.set(other, number);
    }
    const { id } = elementOf(host);
    return id ? `canvas#${id}` : `canvas${this.numbers.get(host)}`;
  }

  /** Takes note of the applications that are made from now on, by a copy of PixiJS that has made one before. */
  watchForNew(): Undo {
    const systems = this.all().flatMap(({ renderer }) => renderer.events ?? []);
    return undoAll(
      [...new Set(systems.map(Object.getPrototypeOf))].map((prototype) =>
        wrap(prototype, 'setTargetElement', (original, system, args) => {
          adoptPixi(system);
          return original.apply(system, args);
        }),
      ),
    );
  }
}

function topOf(node: Container): Container {
  let top = node;
  while (top.parent) top = top.parent;
  return top;
}
