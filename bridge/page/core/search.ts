import type { Engine, SceneNode } from './engine';
import { membersOf } from './members';
import { componentName, memberSuffix, Refs } from './refs';
import { walkScene } from './scene';

/** How well a name holds the letters of a query in order; 0 if it does not. Runs and word starts count most. */
function fit(query: string, name: string): number {
  const lower = name.toLowerCase();
  let [score, at] = [lower === query ? 100 : lower.includes(query) ? 50 : 1, -1];
  for (const letter of query) {
    const next = lower.indexOf(letter, at + 1);
    if (next < 0) return 0;
    const startsWord = name[next - 1] === '_' || (name[next] !== lower[next] && name[next - 1] === lower[next - 1]);
    score += next === at + 1 || startsWord ? 3 : 0;
    at = next;
  }
  return score + 1 / (1 + name.length);
}

interface Hit {
  score: number;
  node: SceneNode;
  part?: object;
  method?: string;
}

/** A name of a module's, or a method of a class there. */
interface Declared {
  sel: string;
  name: string;
  kind: string;
  /** The class of a method. */
  owner?: string;
}

interface Query {
  query: string;
  limit: number;
  declared?: Declared[];
}

/** Fuzzy search over nodes, their texts, their components, the game's methods and its modules' names. */
export function search(engine: Engine, { query, limit, declared = [] }: Query) {
  const wanted = query.toLowerCase().replace(/\s+/g, '');
  const scores = new Map<string, number>();
  const score = (name: string) => scores.get(name) ?? (scores.set(name, fit(wanted, name)).get(name) as number);
  const classes = new Map<object, [string | undefined, number][]>();
  const inScene = new Set<string>();
  const matchesIn = (part: object, isNode: boolean) => {
    const prototype = Object.getPrototypeOf(part);
    let matches = classes.get(prototype);
    if (!matches) {
      const name = engine.className(part).replace(/^cc\./, '');
      inScene.add(name);
      const methods = membersOf(engine, part).filter((member) => member.kind === 'method' && !member.engine);
      matches = methods.map(({ key }) => [key, wanted.includes('.') ? score(`${name}.${key}`) : score(key)]);
      matches = [...matches, [undefined, isNode ? 0 : score(name)] as [undefined, number]].filter(
        ([, points]) => points > 0,
      );
      classes.set(prototype, matches);
    }
    return matches;
  };
  const hits: Hit[] = [];
  walkScene(engine, true, (node) => {
    const points = Math.max(score(engine.nameOf(node)), fit(wanted, engine.textOf(node) ?? '') * 0.9);
    if (points > 0) hits.push({ score: points, node });
    for (const part of [node, ...engine.components(node)]) {
      const isFirst = !classes.has(Object.getPrototypeOf(part));
      for (const [method, points] of matchesIn(part, part === node))
        if (isFirst || !method) hits.push({ score: points, node, part, method });
    }
  });
  const refs = new Refs(engine);
  // The scene's own way to a class is the better one, since it has the instance.
  const named = declared
    .filter(({ name, owner }) => !inScene.has(owner ?? name))
    .map(({ owner, ...item }) => ({
      item,
      score: 0.95 * score(owner && wanted.includes('.') ? `${owner}.${item.name}` : item.name),
    }))
    .filter((hit) => hit.score > 0);
  const all = [...hits, ...named].sort((a, b) => b.score - a.score);
  const items = all.slice(0, limit).map((hit) => {
    if ('item' in hit) return hit.item;
    const { node, part, method } = hit;
    const owner = part && (part === node ? 'Node' : componentName(engine, node, part));
    const sel = refs.of(node) + (owner ? `:${owner}` : '') + (method ? memberSuffix(method) : '');
    return { sel, name: method ?? owner ?? engine.nameOf(node), kind: method ? 'method' : part ? 'component' : 'node' };
  });
  return { items, truncated: all.length > limit || undefined };
}
