// Where touches land on a page with several canvases.
import type { Point, TouchMap, Verdict } from '../core/engine';
import { elementAt } from '../core/reach';
import type { Apps } from './apps';
import { elementOf, type Host } from './hosts';
import type { Container } from './types';

export class CanvasTouches implements TouchMap<Container> {
  private readonly maps = new Map<Host, TouchMap<Container>>();
  /** `covers` is asked of every node for one point. */
  private last: { at: Point; top: Host } | undefined;

  constructor(
    private readonly apps: Apps,
    private readonly makeMap: (host: Host) => TouchMap<Container>,
  ) {}

  private mapOf(host: Host): TouchMap<Container> {
    const map = this.maps.get(host) ?? this.makeMap(host);
    this.maps.set(host, map);
    return map;
  }

  private topAt(at: Point): Host {
    if (this.last?.at !== at) {
      const top = this.apps.all().find((host) => elementAt(elementOf(host), at) === elementOf(host));
      this.last = { at, top: top ?? this.apps.main() };
    }
    return this.last.top;
  }

  pointAt(node: Container, across: number, down: number): Point | null {
    return this.mapOf(this.apps.of(node)).pointAt(node, across, down);
  }

  verdict(node: Container, at: Point): Verdict<Container> {
    return this.mapOf(this.apps.of(node)).verdict(node, at);
  }

  receiver(at: Point): Container | undefined {
    return this.mapOf(this.topAt(at)).receiver(at);
  }

  covers(node: Container, at: Point): boolean {
    const host = this.apps.of(node);
    return (host === this.apps.main() || host === this.topAt(at)) && this.mapOf(host).covers(node, at);
  }
}
