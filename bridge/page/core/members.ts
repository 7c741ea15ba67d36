import type { Engine } from './engine';
import { unplanted } from './plant';
import { componentName, memberSuffix } from './refs';
import { findPlace, isObject, ownNames, prototypesOf, read, type Selector } from './resolve';
import { Values } from './values';

export interface Member {
  key: string;
  kind: 'field' | 'accessor' | 'method';
  engine: boolean;
  property: PropertyDescriptor;
}

/** An object's members with the game's first, and of each prototype at most `limit`. No getter runs. */
export function membersOf(engine: Engine | null, value: object, limit?: number): Member[] {
  const found = new Map<string, Member>();
  for (const holder of prototypesOf(value)) {
    const inherited = holder !== value;
    const ofEngine = inherited && engine?.isEnginePrototype(holder) === true;
    for (const key of ownNames(holder).slice(0, limit)) {
      const property = unplanted(holder, key);
      if (!property || found.has(key) || (inherited && (key === 'constructor' || key.startsWith('__')))) continue;
      const kind = 'value' in property ? (typeof property.value === 'function' ? 'method' : 'field') : 'accessor';
      found.set(key, {
        key,
        kind,
        property,
        engine: inherited ? ofEngine : engine?.isEngineField(value, key) === true,
      });
    }
  }
  const all = [...found.values()];
  return [...all.filter((member) => !member.engine), ...all.filter((member) => member.engine)];
}

const MAX_MEMBERS = 2000;

/** What every function has, and what Cocos notes on a class. */
const BOOKKEEPING = /^(length|name|prototype|arguments|caller|_sealed|\$super|__.*__)$/;

/** A class lists its statics, and then its instances' methods. */
function membersOfValue(engine: Engine, value: object): Member[] {
  const own = membersOf(engine, value, 2 * MAX_MEMBERS);
  if (typeof value !== 'function') return own;
  const statics = own.filter(({ key }) => !BOOKKEEPING.test(key));
  const methods = membersOf(engine, Object.create(value.prototype ?? null), 2 * MAX_MEMBERS);
  return [...statics, ...methods.filter(({ key }) => !Object.hasOwn(value, key))];
}

/** A node's components, or the fields and methods of anything else. */
export function members(engine: Engine, { sel, all }: { sel: Selector; all?: boolean }) {
  const place = findPlace(engine, sel);
  const ref = place.ref();
  const value = read(place);
  if (!sel.member) {
    const parts = engine.components(place.owner).map((component) => ({
      name: componentName(engine, place.owner, component),
      engine: engine.isEnginePrototype(Object.getPrototypeOf(component)) || undefined,
    }));
    const ofNode = { name: 'Node', engine: engine.isEnginePrototype(Object.getPrototypeOf(place.owner)) || undefined };
    return {
      ref,
      items: [...parts, ofNode].map((part) => ({ sel: `${ref}:${part.name}`, kind: 'component', ...part })),
    };
  }
  const values = new Values(engine);
  const every = isObject(value) ? membersOfValue(engine, value) : [];
  const games = every.filter((member) => !member.engine);
  // On one of the engine's own classes, its public members are what the user came for.
  const listed = all ? every : games.length > 0 ? games : every.filter((member) => !member.key.startsWith('_'));
  const items = listed.slice(0, MAX_MEMBERS).map(({ key, kind, property, engine: ofEngine }) => ({
    sel: ref + memberSuffix(key),
    name: key,
    kind,
    engine: ofEngine || undefined,
    type: kind === 'field' ? values.typeOf(property.value) : undefined,
    preview: kind === 'field' ? values.preview(property.value) : undefined,
  }));
  return { ref, items, truncated: listed.length > MAX_MEMBERS || undefined };
}
