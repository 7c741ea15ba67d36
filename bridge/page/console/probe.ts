// For timing a game's load: poll probe() until there is something to click.
import type { Engine } from '../core/engine';
import { interactive } from '../core/reach';
import { unaidedDetector } from '../entries/engines';
import { install, press } from './api';
import { reachability } from './reach';

const detect = unaidedDetector('auto');

const clickable = (engine: Engine) => interactive(engine).items.filter((item) => item.reachable === true);

const firstClickable = (engine: Engine) => ({
  ref: clickable(engine).find((item) => item.interactable !== false)?.ref ?? null,
});

function find(engine: Engine, name: string, options: { enabled?: boolean } = {}) {
  const has = (text?: string) => text?.toLowerCase().includes(name.toLowerCase());
  const items = clickable(engine).filter(
    (item) => (has(item.ref.split('/').at(-1)) || has(item.label)) && !(options.enabled && item.interactable === false),
  );
  return { ref: items[0]?.ref ?? null, items };
}

function probe() {
  const engine = detect();
  const root = engine?.root();
  return {
    engine: engine?.name ?? null,
    scene: root ? engine?.nameOf(root) : null,
    assetsPending: engine?.assetsPending() ?? null,
    firstClickable: engine && root ? firstClickable(engine).ref : null,
    t: performance.now(),
  };
}

install(
  detect,
  { ...reachability, press, find, firstClickable, assetsPending: (engine) => ({ pending: engine.assetsPending() }) },
  { probe },
);
