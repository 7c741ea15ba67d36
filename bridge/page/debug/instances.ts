// Finds instances that are outside the scene, as in a pool. Runtime.queryObjects would too, but it crashes real games.
import type { Class, Engine, Fn } from '../core/engine';
import { unplanted } from '../core/plant';
import { closuresOf } from '../core/references';
import { isObject, ownNames } from '../core/resolve';
import { closureVariables } from '../core/scopes';
import { sceneObjects } from './targets';

const MAX_SEARCHED = 100_000;
const MAX_CLOSURES = 100;

/** The class's methods and one of each of the scene's classes, whose scopes hold their modules' variables. */
export function gameClosures(engine: Engine, type: Class): Fn[] {
  const members = ownNames(type.prototype).map((key) => unplanted(type.prototype, key)?.value);
  const prototypes = new Set(sceneObjects(engine).map((object) => Object.getPrototypeOf(object)));
  const games = [...prototypes].filter((prototype) => !engine.isEnginePrototype(prototype));
  const methods = members.filter((member) => typeof member === 'function').slice(0, MAX_CLOSURES / 4);
  return [...methods, ...games.flatMap((prototype) => closuresOf(prototype).slice(0, 1))].slice(0, MAX_CLOSURES);
}

/** What an object holds of the game's. No getter runs. */
function heldBy(engine: Engine, object: object): Iterable<unknown> {
  if (object instanceof Map || object instanceof Set) return object.values();
  if (ArrayBuffer.isView(object) || object instanceof String || object instanceof Node) return [];
  const node = engine.nodeOf(object);
  const prototype = Object.getPrototypeOf(object);
  if (!node && prototype && prototype !== Object.prototype && engine.isEnginePrototype(prototype)) return [];
  const keys = Object.keys(object).filter((key) => !node || !engine.isEngineField(object, key));
  const fields = keys.map((key) => unplanted(object, key)?.value);
  return node === object ? [...engine.components(node), ...engine.children(node), ...fields] : [node, ...fields];
}

/** The instances that the scene, the classes' statics, these scopes and the globals lead to, nearest first. */
export function reachableInstances(engine: Engine, type: Class, scopeLists: unknown[]): object[] {
  const variables = scopeLists.flatMap(closureVariables).map(([, value]) => value);
  const classes = engine.classNames().map((name) => engine.findClass(name));
  const games = classes.filter((each) => each && !engine.isEnginePrototype(each.prototype));
  const seen = new Set([type, ...games, ...variables, ...sceneObjects(engine), window].filter(isObject));
  const found: object[] = [];
  for (const object of seen) {
    try {
      if (object instanceof type) found.push(object);
      if (seen.size < MAX_SEARCHED) for (const value of heldBy(engine, object)) if (isObject(value)) seen.add(value);
    } catch {
      // A revoked proxy, or a window of another origin.
    }
  }
  return found;
}
