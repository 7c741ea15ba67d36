// Finds the page's renderers. A release build exports none, so they come from the init hooks or are handed in.
import type { Bag, Fn, Undo } from '../core/engine';
import { plant, undoAll, whenSet } from '../core/plant';
import { isObject } from '../core/resolve';
import type { Application, Container, Renderer } from './types';
import { canvasOf, isUsable } from './versions';

export interface Host {
  renderer: Renderer;
  version?: string;
  /** Stands in until the renderer has drawn something. */
  stage?: Container | null;
}

const globals = window as unknown as Bag;
const hosts = new Map<Renderer, Host>();

/** Takes note of an application, a renderer or an event system. Anything else is ignored. */
export function adoptPixi(handle: unknown, version?: unknown): Host | undefined {
  if (!isObject(handle)) return undefined;
  const { renderer = handle as Renderer, stage } = handle as Partial<Application>;
  if (!renderer || !isUsable(renderer)) return undefined;
  const host = hosts.get(renderer) ?? { renderer };
  host.stage ??= stage;
  if (typeof version === 'string') host.version = version;
  hosts.set(renderer, host);
  return host;
}

export function stageOf({ renderer, stage }: Host): Container | null {
  const root = isUsable(renderer) ? (renderer.lastObjectRendered ?? stage) : null;
  return root && !root.destroyed ? root : null;
}

/** What takes its pointer events, which is its canvas unless the game has said otherwise. */
export const elementOf = ({ renderer }: Host): HTMLCanvasElement => renderer.events?.domElement ?? canvasOf(renderer);

/** The renderers that have a stage, oldest first. */
export function stagedHosts(): Host[] {
  const version = (globals.PIXI as Bag | undefined)?.VERSION;
  const devtools = globals.__PIXI_DEVTOOLS__ as Bag | undefined;
  const published = [
    globals.__PIXI_APP__,
    { renderer: globals.__PIXI_RENDERER__, stage: globals.__PIXI_STAGE__ },
    devtools?.app,
    devtools,
  ];
  for (const handle of published) adoptPixi(handle, version);
  for (const renderer of hosts.keys()) if (!isUsable(renderer)) hosts.delete(renderer);
  return [...hosts.values()].filter(stageOf);
}

/** Of those, the one with the largest canvas on the page. */
export function mainHost(): Host | undefined {
  const area = ({ renderer }: Host) => canvasOf(renderer).clientWidth * canvasOf(renderer).clientHeight || 0;
  return stagedHosts().sort((a, b) => area(b) - area(a))[0];
}

const reported = new WeakSet<Element>();

/** Whether a canvas has the style that PixiJS gives one, but no known renderer. It is true once for each. */
export function reportNewCanvas(): boolean {
  const known = [...hosts.values()].filter(({ renderer }) => isUsable(renderer)).map(elementOf);
  for (const canvas of known) reported.delete(canvas); // it may get another renderer
  const unknown = Array.from(document.getElementsByTagName('canvas')).filter(
    (canvas) => canvas.style.touchAction && !known.includes(canvas) && !reported.has(canvas),
  );
  for (const canvas of unknown) reported.add(canvas);
  return unknown.length > 0;
}

/** Listens in on a global hook. The page's own hook still runs, whether it was set before or is set later. */
function overhear(key: string, heard: (handle: unknown, version: unknown) => void): Undo {
  const own = Object.getOwnPropertyDescriptor(window, key);
  if (own?.configurable === false) return () => {};
  const accessor = own && !('value' in own) ? own : undefined;
  let value: unknown = own?.value;
  let live = true;
  function get() {
    // Read now: a page that chains to what it finds here would otherwise call itself.
    const theirs = (accessor ? accessor.get?.call(window) : value) as Fn | undefined;
    return function (this: unknown, ...args: unknown[]) {
      if (live) heard(args[0], args[1]);
      return theirs?.apply(this, args);
    };
  }
  function set(next: unknown) {
    if (accessor) accessor.set?.call(window, next);
    else value = next;
  }
  const undo = plant(window, key, { get, set, configurable: true }, () =>
    accessor || value === undefined ? own : { value, writable: true, configurable: true, enumerable: true },
  );
  return () => {
    live = false;
    undo();
  };
}

/** Calls back as soon as a booting engine has a stage. */
export function whenPixiBoots(ready: () => void): Undo {
  const undos: Undo[] = [];
  const heard = (handle: unknown, version: unknown) => {
    const host = adoptPixi(handle, version);
    if (host?.stage) ready();
    else if (host) undos.push(whenSet(host.renderer, '_lastObjectRendered', () => void ready()));
  };
  undos.push(overhear('__PIXI_APP_INIT__', heard), overhear('__PIXI_RENDERER_INIT__', heard));
  return undoAll(undos);
}
