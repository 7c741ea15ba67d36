// The engines that there are. Each has the same name in bridge/engines.go.
import { detectCocos, whenCocosBoots } from '../cocos/adapter';
import { CocosTouches } from '../cocos/touches';
import type { Engine, Undo } from '../core/engine';
import { undoAll } from '../core/plant';
import { detectPixi, whenPixiBoots } from '../pixi/adapter';
import { adoptPixi } from '../pixi/hosts';

interface Adapter {
  detect(): Engine | null;
  /** In a document that has run no script yet, calls back as soon as the engine is up. */
  whenBoots(ready: () => void): Undo;
  /** For an engine whose games may publish nothing: takes an object that was found from outside. */
  adopt?(handle: unknown): unknown;
}

/** An engine's name or 'auto', set by tools/generate. A smaller bundle is quicker to install. */
declare const BUNDLED: string;

const cocos: Adapter = {
  detect: () =>
    detectCocos(
      ({ engine, canvas, classes, dialect, wiring }) => new CocosTouches(engine, canvas, classes, dialect, wiring),
    ),
  whenBoots: whenCocosBoots,
};
const pixi: Adapter = { detect: detectPixi, whenBoots: whenPixiBoots, adopt: adoptPixi };

/** In the order in which they are tried. */
const ADAPTERS: Record<string, Adapter> = {
  ...((BUNDLED === 'auto' || BUNDLED === 'cocos') && { cocos }),
  ...((BUNDLED === 'auto' || BUNDLED === 'pixi') && { pixi }),
};

/** A choice is an engine's name, or 'auto'. */
export const adaptersFor = (choice: string): Adapter[] =>
  Object.entries(ADAPTERS).flatMap(([name, adapter]) => (choice === 'auto' || choice === name ? [adapter] : []));

/** Finds the page's engine, once there is one. */
export function detector(choice: string): () => Engine | null {
  const adapters = adaptersFor(choice);
  let engine: Engine | null = null;
  return () => {
    for (const adapter of adapters) engine ??= adapter.detect();
    return engine;
  };
}

/** A detector for a script that has no help from outside, and so has to see hidden engines boot. */
export function unaidedDetector(choice: string): () => Engine | null {
  const detect = detector(choice);
  for (const adapter of adaptersFor(choice)) if (adapter.adopt) adapter.whenBoots(detect);
  return detect;
}

export const whenEngineBoots = (choice: string, ready: () => void): Undo =>
  undoAll(adaptersFor(choice).map((adapter) => adapter.whenBoots(ready)));
