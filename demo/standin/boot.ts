import type * as exported from './exports';

type Engine = typeof exported;

// Release builds leave much off window.cc: `input` needs the module, and tweens director.getSystem('TWEEN').
const GLOBALS = [
  'js',
  'director',
  'Director',
  'game',
  'view',
  'macro',
  'Node',
  'Scene',
  'Component',
  'Layers',
  'Vec2',
  'Vec3',
  'Size',
  'Color',
  'Event',
  'Touch',
  'isValid',
  'find',
  'tween',
  'Tween',
] as const;

/** Publishes `window.cc` and a `System` loader that knows one module, then starts the frame loop. */
export function boot(engine: Engine): void {
  const url = (document.currentScript as HTMLScriptElement | null)?.src ?? 'cc';
  // Whoever watches for the assignment sees an empty object, as with the real engine.
  const cc: Record<string, unknown> = {};
  Object.assign(window, { cc });

  const ready = Promise.resolve().then(() => {
    cc.ENGINE_VERSION = engine.VERSION;
    for (const name of GLOBALS) cc[name] = engine[name];
    const { EventTouch, EventMouse, EventKeyboard } = engine;
    Object.assign(engine.Event, { EventTouch, EventMouse, EventKeyboard });
    engine.game.init();
    return engine;
  });

  const resolve = (id: string) => (id === 'cc' ? url : id);
  const System = {
    resolve,
    get: (id: string) => (id === url ? engine : null),
    import: (id: string) => (resolve(id) === url ? ready : Promise.reject(new Error(`No module named ${id}`))),
  };
  Object.assign(window, { System });
}
