// Walks the game's objects for functions, since each leads the client to the scopes that it was made in.
import type { Engine, Fn } from './engine';
import { isPlanted, unplanted } from './plant';
import { walk } from './refs';
import { isObject, ownNames } from './resolve';

const MAX_OBJECTS = 200_000;
const MAX_FIELDS = 5000;

const isGames = (value: unknown): value is Fn =>
  typeof value === 'function' &&
  !isPlanted(value) &&
  !Function.prototype.toString.call(value).endsWith('{ [native code] }');

/** It runs none of the game's getters. */
export class Crawl {
  /** The prototype that each method was found on. */
  readonly holders = new Map<unknown, object>();
  /** What has yet to be visited, by its distance from a root. */
  private readonly queues: object[][] = [];
  private readonly seen = new Set<unknown>([window, document, Object.prototype, Function.prototype]);
  private found: Fn[] = [];

  constructor(private readonly engine: Engine | null) {}

  addScene(distance: number): void {
    const { engine } = this;
    const root = engine?.root();
    if (!engine || !root) return;
    const types = new Set<object>();
    this.add(root, distance + 1);
    walk(engine, root, (node) => {
      for (const part of [node, ...engine.components(node)]) {
        const type = Object.getPrototypeOf(part);
        if (!types.has(type) && !engine.isEnginePrototype(type)) this.add(part, distance);
        types.add(type);
      }
      if (engine.interactable(node) !== undefined) for (const { fn } of engine.handlers(node)) this.add(fn, distance);
    });
  }

  addGlobals(distance: number): void {
    for (const key of Object.keys(window)) this.add(unplanted(window, key)?.value, distance);
  }

  add(value: unknown, distance: number): void {
    if (!isObject(value) || this.seen.has(value) || this.seen.size > MAX_OBJECTS) return;
    this.seen.add(value);
    while (this.queues.length <= distance) this.queues.push([]);
    this.queues[distance]?.push(value);
  }

  /** The nearest functions that have not been given yet. */
  next(count: number): Fn[] {
    this.found = [];
    while (this.found.length < count) {
      const distance = this.queues.findIndex((queue) => queue.length > 0);
      const object = this.queues[distance]?.pop();
      if (!object) break;
      try {
        this.visit(object, distance + 1);
      } catch {
        // A revoked proxy, a window of another origin, or an export that has no value yet.
      }
    }
    return this.found;
  }

  private visit(object: object, distance: number): void {
    if (ArrayBuffer.isView(object) || object instanceof Node) return;
    const isPrototype = Object.hasOwn(object, 'constructor');
    const type = typeof object === 'function' ? unplanted(object, 'prototype')?.value : isPrototype && object;
    if (isObject(type) && this.engine?.isEnginePrototype(type)) return;
    if (isGames(object)) this.found.push(object);
    this.add(Object.getPrototypeOf(object), isPrototype ? distance : distance - 1);
    let hasGiven = false;
    for (const key of ownNames(object).slice(0, MAX_FIELDS)) {
      const { value, get } = unplanted(object, key) ?? {};
      const method = get ?? (isPrototype && key !== 'constructor' ? value : undefined);
      if (typeof method !== 'function') this.add(value, key === 'prototype' ? distance - 1 : distance);
      // An object's methods were all made in one place.
      else if (!hasGiven && isGames(method)) {
        hasGiven = true;
        this.found.push(method);
        if (isPrototype) this.holders.set(method, object);
      }
    }
    if (object instanceof Map || object instanceof Set) for (const value of object.values()) this.add(value, distance);
  }
}
