// Tells the game's classes and fields from those of PixiJS and @pixi/ui, whose names a release build has lost.
import type { Class } from '../core/engine';
import { prototypesOf } from '../core/resolve';
import { Moment } from './moment';
import { typeOf } from './tree';
import type { Container } from './types';

// A library's class is known by members that its prototype has as its own. "^" marks one that it may inherit.
const PIXI_MARKS = [
  'eventNames emit',
  'addChild updateLocalTransform',
  'onViewUpdate',
  'updateBounds ^onViewUpdate',
  'text style resolution ^onViewUpdate',
  'gotoAndPlay totalFrames',
  'geometry shader ^onViewUpdate',
  'detachAll sortRenderLayerChildren',
  // The first releases of 8.
  '_updateBounds ^onViewUpdate',
  // PixiJS 7.
  'enableTempParent',
  'addChild calculateBounds ^enableTempParent',
  'calculateTrimmedVertices',
  'drawShape finishPoly',
  'drawLetterSpacing updateText',
  'sanitiseText',
  'updateText maxLineHeight',
  '_renderToBatch',
  'updateHorizontalVertices',
  'textureUpdated texture ^_renderToBatch',
  'clampMargin tileScale',
  'setProperties dispose ^enableTempParent',
];
const WIDGET_MARKS = [
  'processPress connectEvents',
  'view enabled ^processPress',
  'initStateControl',
  'handleEvents forceSwitch',
  'forceCheck addLabel',
  'selectItem addItems removeItems',
  'convertItemsToButtons',
  'setBackground setFill',
  'createSlider startUpdate',
  'updateSlider ^createSlider',
  'updateSlider1 ^createSlider',
  'renderAllItems',
  'arrangeChildren elementsMargin',
  'initBackdrop',
  '_startEditing',
  'onFieldClick',
  'extendDragTo',
  'indexAtLocalX',
  'createInputMask',
  // The Button and FancyButton of 0.5.
  'createEvents _processUpOut',
  'createViews addEvents playAnimations',
];
/** Fields that the engine puts on a node from outside its classes. */
const ADDED_FIELD = /^(cursor|_accessible.*|_renderId|_maskEffect|_filterEffect|_internal(EventMode|Interactive))$/;
const MENTIONED_FIELD = /(?<=this\.|\(this, ?["'`])[\w$]+/g;
const READABLE_NAME = /^[A-Z][A-Za-z]{3,}|^[A-Z][a-z]{2}$/;

const bears = (prototype: object, mark: string): boolean =>
  mark.split(' ').every((key) => (key.startsWith('^') ? key.slice(1) in prototype : Object.hasOwn(prototype, key)));

function sourceOf(prototype: object): string {
  const members = Object.values(Object.getOwnPropertyDescriptors(prototype)).flatMap((at) => [at.value, at.set]);
  const whole = String(prototype.constructor);
  return whole.startsWith('class') ? whole : members.filter((member) => typeof member === 'function').join('\n');
}

interface Kind {
  isLibrarys: boolean;
  /** The source of the @pixi/ui classes that it is or extends. */
  widgetSource: string;
  /** The fields that its library classes use. */
  fields: ReadonlySet<string>;
}

const PLAIN: Kind = { isLibrarys: false, widgetSource: '', fields: new Set() };

export class Classes {
  /** Container's prototype in each copy of PixiJS, with the own fields that every container starts with, in order. */
  readonly bases = new Map<object, readonly string[]>();
  private readonly kinds = new WeakMap<object, Kind>();
  private readonly named = new Map<string, Class>();
  private readonly learnt = new WeakSet<object>();
  private readonly surveyed = new Moment();

  constructor(private readonly everyNode: (visit: (node: Container) => void) => void) {}

  /** Applications may each bring a copy of PixiJS. */
  readonly meet = (stage: Container): void => {
    const base = [...prototypesOf(stage)].findLast((at) => Object.hasOwn(at, 'addChild')) as object;
    if (!this.bases.has(base)) this.bases.set(base, Object.keys(Reflect.construct(base.constructor, [])));
  };

  /** Undefined for anything but a container. */
  baseOf(value: unknown): object | undefined {
    for (const base of this.bases.keys()) if (value instanceof base.constructor) return base;
    return undefined;
  }

  isNode(value: unknown): value is Container {
    return this.baseOf(value) !== undefined && !Object.hasOwn(value as object, 'constructor');
  }

  private kindOf(prototype: object | null): Kind {
    if (!prototype || prototype === Object.prototype) return PLAIN;
    let kind = this.kinds.get(prototype);
    if (kind) return kind;
    const above = this.kindOf(Object.getPrototypeOf(prototype));
    const isWidget = WIDGET_MARKS.some((mark) => bears(prototype, mark)) || isButtonContainer(prototype);
    kind = { ...above, isLibrarys: isWidget || PIXI_MARKS.some((mark) => bears(prototype, mark)) };
    if (kind.isLibrarys) {
      const source = sourceOf(prototype);
      const inherited = this.bases.get(prototype) ?? [];
      kind.fields = new Set([...above.fields, ...inherited, ...(source.match(MENTIONED_FIELD) ?? [])]);
      if (isWidget) kind.widgetSource += source;
    }
    this.kinds.set(prototype, kind);
    return kind;
  }

  isLibraryPrototype(prototype: object): boolean {
    return this.kindOf(prototype).isLibrarys;
  }

  isLibraryField(owner: object, key: string): boolean {
    if (this.kindOf(Object.getPrototypeOf(owner)).fields.has(key)) return true;
    return this.isNode(owner) && (key in (this.baseOf(owner) as object) || ADDED_FIELD.test(key));
  }

  widgetSource(value: object): string {
    return this.kindOf(Object.getPrototypeOf(value)).widgetSource;
  }

  private nameOfPrototype(prototype: object, instance: Container): string {
    if (this.bases.has(prototype)) return 'Container';
    // Bundlers write a class that refers to itself as _Name.
    const name = String(prototype.constructor.name).replace(/^_/, '');
    if (READABLE_NAME.test(name)) return name;
    const { isLibrarys, widgetSource } = this.kindOf(prototype);
    const isAbstract = Object.hasOwn(prototype, 'onViewUpdate') && !Object.hasOwn(prototype, 'texture');
    return isLibrarys && !widgetSource && !isAbstract ? typeOf(instance) : '';
  }

  /** Empty for a class of the game's whose name was minified. */
  nameOf(value: object): string {
    return this.isNode(value) ? this.nameOfPrototype(Object.getPrototypeOf(value), value) : '';
  }

  /** PixiJS has no registry, so a class is known once an instance has been in the scene. */
  readonly learn = (node: Container): void => {
    for (let at = Object.getPrototypeOf(node); !this.learnt.has(at); at = Object.getPrototypeOf(at)) {
      this.learnt.add(at);
      const name = this.nameOfPrototype(at, node);
      if (name && !this.named.has(name)) this.named.set(name, at.constructor);
      if (this.bases.has(at)) break;
    }
  };

  private survey(): Map<string, Class> {
    if (this.surveyed.isNew()) this.surveyed.spend(() => this.everyNode(this.learn));
    return this.named;
  }

  find(name: string): Class | undefined {
    return this.named.get(name) ?? this.survey().get(name);
  }

  names(): string[] {
    return [...this.survey().keys()];
  }
}

const isButtonContainer = (prototype: object): boolean =>
  Object.getOwnPropertyNames(prototype).join() === 'constructor,enabled' &&
  String(prototype.constructor).includes('.button.onUpOut');
