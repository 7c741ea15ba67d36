// The engine's touch dispatch, followed without running any handler.
import type { Engine, Point, TouchMap, Verdict } from '../core/engine';
import { Grid } from '../core/grid';
import { walk } from '../core/refs';
import { wouldStop } from '../core/rehearse';
import { mentions } from '../core/source';
import type { Classes } from './classes';
import type { Dialect } from './dialect';
import * as fairy from './fairygui';
import { CocosPoints } from './points';
import type { CocosNode, Component } from './types';
import { type Listener, listenersOf, type Wiring } from './wiring';

const LETS_THROUGH = /preventSwallow|[sS]wallowTouches/;
const STOPS = /[pP]ropagation/;
/** Up to here every listener is hit-tested, which is exact under any camera. */
const FEW_LISTENERS = 50;

function* lineage(node: CocosNode | null): Generator<CocosNode> {
  for (let at = node; at; at = at.parent) yield at;
}

export class CocosTouches extends CocosPoints implements TouchMap<CocosNode> {
  private candidates: ((screen: Point) => readonly CocosNode[]) | undefined;

  constructor(
    private readonly engine: Engine<CocosNode>,
    canvas: HTMLCanvasElement,
    private readonly classes: Classes,
    dialect: Dialect,
    private readonly wiring: Wiring,
  ) {
    super(canvas, dialect);
  }

  /** The listening nodes that may be under a point, in the order in which the engine asks them. */
  private listenersAt(screen: Point): readonly CocosNode[] {
    if (this.candidates) return this.candidates(screen);
    const found: [CocosNode, number][] = [];
    walk(this.engine, this.engine.root() as CocosNode, (visited) => {
      const node = visited as CocosNode;
      if (node.active && this.dialect.takesTouches(node) && !this.dialect.isMuted(node))
        found.push([node, this.dialect.touchPriority(node)]);
      return node.active;
    });
    const ordered = found
      .reverse()
      .sort((a, b) => b[1] - a[1])
      .map(([node]) => node);
    this.candidates = () => ordered;
    if (ordered.length > FEW_LISTENERS) {
      const grid = new Grid<CocosNode>(this.canvas.width, this.canvas.height);
      for (const node of ordered)
        grid.add(
          node,
          [0, 1, 2, 3].flatMap((corner) => this.project(node, corner & 1, corner >> 1)),
        );
      this.candidates = (point) => grid.at(point);
    }
    return this.candidates(screen);
  }

  receiver(at: Point): CocosNode | undefined {
    const screen = this.screen.fromPage(at);
    for (const claimant of this.claimantsAt(screen)) return claimant;
    return undefined;
  }

  /** The nodes that would take a touch, if those before them let it through. */
  private *claimantsAt(screen: Point): Generator<CocosNode> {
    for (const node of this.listenersAt(screen)) {
      if (!this.dialect.hitTest(node, screen)) continue;
      const claimant = fairy.isRoot(node) ? this.fairyTarget(node, screen) : node;
      if (claimant) yield claimant;
    }
  }

  private fairyTarget(root: CocosNode, { x, y }: Point): CocosNode | undefined {
    const [[topLeft], [bottomRight]] = [this.project(root, 0, 0), this.project(root, 1, 1)];
    if (!topLeft || !bottomRight) return undefined;
    return fairy.targetAt(
      root,
      (x - topLeft.x) / (bottomRight.x - topLeft.x),
      (y - topLeft.y) / (bottomRight.y - topLeft.y),
    );
  }

  /** The first of the nodes on a touch's way to its target whose handler stops it, or may. */
  private stopperAmong(nodes: Iterable<CocosNode>, capturingOnly: boolean): Verdict<CocosNode> | undefined {
    let doubt: Verdict<CocosNode> | undefined;
    for (const blockedBy of nodes) {
      const stoppers = this.gameListeners(blockedBy, STOPS, capturingOnly);
      const answers = stoppers.map(wouldStop);
      if (answers.includes(true)) return { reachable: false, blockedBy, why: 'its handler stops the touch on the way' };
      if (answers.includes(undefined))
        doubt ??= { reachable: 'unsure', blockedBy, why: 'its handler may stop the touch on the way' };
    }
    return doubt;
  }

  private gameListeners(node: CocosNode, pattern: RegExp, capturingOnly: boolean): Listener[] {
    const types = [this.dialect.touch.start, this.dialect.touch.end];
    const all = capturingOnly ? listenersOf(this.dialect.capturing(node), types) : this.wiring.listeners(node, types);
    return all.filter((listener) => !this.wiring.isEngines(listener) && mentions(listener, pattern));
  }

  private gameMentions(nodes: Iterable<CocosNode>, pattern: RegExp, capturingOnly = false): CocosNode | undefined {
    return [...nodes].find((node) => this.gameListeners(node, pattern, capturingOnly).length > 0);
  }

  /** The nodes whose listeners hear a touch that this one claims. */
  private bubblePath(claimant: CocosNode): CocosNode[] {
    const path = [...lineage(claimant)];
    const last = path.findIndex((node) => this.wiring.stopsBubbling(node));
    return last < 0 ? path : path.slice(0, last + 1);
  }

  verdict(node: CocosNode, at: Point): Verdict<CocosNode> {
    const screen = this.screen.fromPage(at);
    const listens = this.dialect.takesTouches(node);
    let doubt: Verdict<CocosNode> | undefined;
    const unsure = (blockedBy: CocosNode, why: string): Verdict<CocosNode> => ({ reachable: 'unsure', blockedBy, why });
    const isFairyButton = fairy.objectOf(node) !== undefined && this.wiring.interactable(node) !== undefined;
    for (const claimant of this.claimantsAt(screen)) {
      const path = this.bubblePath(claimant);
      // A node with no listener is served by one further up.
      if (path.includes(node) || (!listens && !isFairyButton && [...lineage(node)].includes(claimant))) {
        const captured = this.stopperAmong(lineage(node.parent), true);
        if (captured?.reachable === false) return doubt ?? captured;
        const stopped = this.stopperAmong(path.slice(0, Math.max(path.indexOf(node), 0)), false);
        return doubt ?? stopped ?? captured ?? { reachable: true };
      }
      if (fairy.objectOf(claimant)) {
        const blockedBy = [...lineage(claimant)].find((at) => this.wiring.interactable(at) !== undefined) ?? claimant;
        return doubt ?? { reachable: false, blockedBy, why: 'another node takes the touch first' };
      }
      if (!this.dialect.swallowsTouches(claimant) && !path.some((hearer) => this.wiring.stopsBubbling(hearer))) {
        if (this.gameMentions(path, STOPS)) doubt ??= unsure(claimant, 'its handler may stop the touch');
      } else if (this.gameMentions(path, LETS_THROUGH) ?? this.gameMentions(lineage(claimant), LETS_THROUGH, true)) {
        doubt ??= unsure(claimant, 'its handler may let the touch through');
      } else {
        return { reachable: false, blockedBy: claimant, why: 'another node takes the touch first' };
      }
    }
    if (isFairyButton)
      return { reachable: false, why: 'FairyGUI gives it no touch there: it is hidden, untouchable or cut off' };
    if (listens && this.dialect.isMuted(node)) return { reachable: false, why: 'its events are paused' };
    if (!listens && this.dialect.hitTest(node, screen)) return doubt ?? { reachable: true };
    const mask = [...lineage(node)].find((at) => this.classes.on(at, 'cc.Mask')?.enabled);
    const box = this.dialect.box(node);
    if (!mask || !box?.width || !box.height) return { reachable: false, why: 'it has no area to touch' };
    return { reachable: false, blockedBy: mask, why: 'a mask cuts it off' };
  }

  covers(node: CocosNode, at: Point): boolean {
    const sprite = this.classes.on<Component & { spriteFrame?: object | null }>(node, 'cc.Sprite');
    if (!sprite?.enabled || sprite.spriteFrame === null) return false;
    return this.dialect.hitTest(node, this.screen.fromPage(at)) && this.engine.geometry(node).opacity > 0;
  }
}
