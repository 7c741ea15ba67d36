// Names nodes in the game's own words: a label, else the field that holds the node, else what it shows, else its type.
import { unplanted } from '../core/plant';
import type { Classes } from './classes';
import { Moment } from './moment';
import { isWithin, textOf, typeOf } from './tree';
import type { Container } from './types';
import { labelOf, pipeOf } from './versions';

const DEFAULT_LABELS = new Set(
  'Sprite Graphics SmoothGraphics Mesh NineSliceSprite TilingSprite ParticleContainer RenderContainer'.split(' '),
);
/** Fields that point now at one node and now at another. */
const CURSOR =
  /^_*(current|selected|active|hovered|focused|dragged|last|latest|newest|pressedChild|visibleItems)(?![a-z])/;
/** Where an object that is not a node keeps the node that stands for it. */
const VIEWS = ['view', '_view', 'container', 'root', 'sprite'];
const MAX_HELPER_FIELDS = 64;
const MAX_LENGTH = 32;

/** A name is only ever replaced by one of a higher rank, so it outlasts a change of text, texture or field. */
const RANK = { content: 1, list: 2, helperField: 3, field: 4 };

interface Given {
  name: string;
  rank: number;
  parent: Container | null;
}

const fieldOf = (owner: object, key: string): unknown => unplanted(owner, key)?.value;

/** A text without its numbers, which tick, and without the punctuation around it. */
function wordsOf(text: string): string {
  const words = text
    .slice(0, 4 * MAX_LENGTH)
    .replace(/\p{N}[\p{N}.,:/%]*/gu, ' ')
    .replace(/\s+/g, ' ');
  return [...words.replace(/^\P{L}+/u, '')]
    .slice(0, MAX_LENGTH)
    .join('')
    .replace(/[^\p{L}\p{M}]+$/u, '');
}

function textureName({ texture, textures }: Container): string {
  const label = texture?.label || texture?.source?.label || texture?.textureCacheIds?.[0];
  if (!label || /^(EMPTY$|WHITE$|data:|blob:|pixiid_)/.test(label)) return '';
  const file = label.replace(/[?#].*/, '').replace(/.*\//, '');
  const stem = file.replace(/(@[\d.]+x)?\.\w+$/, '');
  return textures ? stem.replace(/[\d_ -]+$/, '') : stem; // an animation's frames are numbered
}

export class Names {
  private readonly given = new WeakMap<Container, Given>();
  private readonly ofTextures = new WeakMap<object, string>();
  private readonly moment = new Moment();
  private searched = new WeakSet<Container>();

  constructor(private readonly classes: Classes) {}

  /** Makes the next name take account of fields that were set since the last. */
  readonly expire = this.moment.end;

  of(node: Container): string {
    const [label, { parent }] = [labelOf(node), node];
    if (label && !DEFAULT_LABELS.has(label)) return String(label);
    if (!parent) return 'stage';
    if (this.moment.isNew()) this.searched = new WeakSet();
    if (!this.searched.has(parent)) this.moment.spend(() => this.searchDownTo(parent));
    const given = this.given.get(node);
    if (given?.parent === parent) return given.name;
    const content = pipeOf(node) && this.contentName(node);
    if (content) this.given.set(node, { name: content, rank: RANK.content, parent });
    return content || typeOf(node);
  }

  private contentName(node: Container): string {
    const text = textOf(node);
    if (text !== undefined) return wordsOf(text);
    const { texture } = node;
    // Graphics has a method of that name.
    if (!texture || typeof texture !== 'object') return '';
    if (node.textures) return textureName(node);
    let name = this.ofTextures.get(texture);
    if (name === undefined) {
      name = textureName(node);
      this.ofTextures.set(texture, name);
    }
    return name;
  }

  /** Outermost first, so that the game's name for a node wins over a widget's, whichever node is asked for first. */
  private searchDownTo(parent: Container): void {
    const owners: Container[] = [];
    for (let at: Container | null = parent; at && !this.searched.has(at); at = at.parent) owners.push(at);
    for (const owner of owners.reverse()) {
      this.searched.add(owner);
      const base = this.classes.baseOf(owner) ?? {};
      for (const key of Object.keys(owner).slice(this.classes.bases.get(base)?.length))
        if (!(key in base)) this.searchField(owner, key);
    }
  }

  private searchField(owner: Container, key: string): void {
    const value = fieldOf(owner, key);
    if (typeof value !== 'object' || value === null || CURSOR.test(key)) return;
    try {
      if (this.classes.isNode(value)) this.offer(owner, value, key, RANK.field);
      else if (Array.isArray(value) || value instanceof Set || value instanceof Map) this.searchList(owner, key, value);
      else if (!ArrayBuffer.isView(value)) this.searchHelper(owner, key, value);
    } catch {
      // A revoked proxy, or a window of another origin, holds no nodes.
    }
  }

  private viewOf(item: unknown): unknown {
    if (typeof item !== 'object' || item === null || this.classes.isNode(item)) return item;
    return VIEWS.map((key) => fieldOf(item, key)).find((view) => this.classes.isNode(view));
  }

  private searchList(owner: Container, key: string, list: { values(): Iterable<unknown> }): void {
    for (const item of list.values()) {
      const view = this.viewOf(item);
      // A list is of one kind, so one of plain data is not read to its end.
      if (item != null && !this.classes.isNode(view)) return;
      this.offer(owner, view, key, RANK.list);
    }
  }

  private searchHelper(owner: Container, key: string, helper: object): void {
    this.offer(owner, this.viewOf(helper), key, RANK.field);
    const keys = Object.keys(helper);
    for (const inner of keys.length > MAX_HELPER_FIELDS ? [] : keys) {
      if (!CURSOR.test(inner)) this.offer(owner, fieldOf(helper, inner), inner, RANK.helperField);
    }
  }

  private offer(owner: Container, node: unknown, name: string, rank: number): void {
    if (!this.classes.isNode(node)) return;
    const { parent } = node;
    const given = this.given.get(node);
    if (given?.parent === parent && given.rank >= rank) return;
    if (isWithin(parent, owner)) this.given.set(node, { name, rank, parent });
  }
}
