import type { Callback } from '../core/callbacks';
import { type Class, js } from '../core/classes';
import { ccclass } from '../core/decorators';
import { Flags, newId } from '../core/object';
import { type Event, PointerEventType } from '../input/events';
import { NodeEventProcessor } from '../input/node-events';
import { director } from '../loop/director';
import { picture } from '../render/picture';
import type { UIOpacity, UIRenderer } from '../ui/renderer';
import type { UITransform } from '../ui/ui-transform';
import type { Component, ComponentClass } from './component';
import { cloneTree } from './instantiate';
import { Layers } from './layers';
import type { Scene } from './scene';
import { Spatial } from './spatial';
import { walk } from './walk';

interface UIProps {
  uiTransformComp: UITransform | null;
  uiComp: UIRenderer | null;
  opacityComp: UIOpacity | null;
}

function resolve<T>(type: Class<T> | string): Class<T> | undefined {
  return typeof type === 'string' ? (js.getClassByName(type) as Class<T> | undefined) : type;
}

@ccclass('cc.Node')
export class Node extends Spatial {
  static readonly EventType = { ...PointerEventType, NODE_DESTROYED: 'node-destroyed' } as const;

  /** False for a scene, although a scene is a Node. */
  static isNode(value: unknown): value is Node {
    return value instanceof Node && value._scene !== value;
  }

  _id = newId('Node');
  _name: string;
  _parent: Node | null = null;
  _children: Node[] = [];
  _components: Component[] = [];
  _scene: Scene | null = null;
  _active = true;
  _activeInHierarchy = false;
  _layer = Layers.Enum.DEFAULT;
  _uiProps: UIProps = { uiTransformComp: null, uiComp: null, opacityComp: null };
  _eventProcessor: NodeEventProcessor = new NodeEventProcessor(this);

  constructor(name = 'New Node') {
    super();
    this._name = name;
  }

  get uuid(): string {
    return this._id;
  }
  get children(): readonly Node[] {
    return this._children;
  }
  get components(): readonly Component[] {
    return this._components;
  }
  get scene(): Scene | null {
    return this._scene;
  }
  get eventProcessor(): NodeEventProcessor {
    return this._eventProcessor;
  }
  get activeInHierarchy(): boolean {
    return this._activeInHierarchy;
  }

  get name(): string {
    return this._name;
  }
  set name(value: string) {
    this._name = value;
  }

  get layer(): number {
    return this._layer;
  }
  set layer(value: number) {
    this._layer = value;
    picture.stale = true;
  }

  get active(): boolean {
    return this._active;
  }
  set active(value: boolean) {
    this._active = Boolean(value);
    this._syncActivation();
  }

  get parent(): Node | null {
    return this._parent;
  }
  set parent(value: Node | null) {
    this.setParent(value);
  }

  setParent(parent: Node | null): void {
    if (parent === this._parent) return;
    this._parent?._children.splice(this.getSiblingIndex(), 1);
    this._parent = parent;
    parent?._children.push(this);
    const scene = parent?._scene ?? null;
    if (scene !== this._scene) walk(this, (node) => Object.assign(node, { _scene: scene }));
    this.invalidateChildren();
    this._syncActivation();
  }

  addChild(child: Node): void {
    child.setParent(this);
  }

  insertChild(child: Node, index: number): void {
    child.setParent(this);
    child.setSiblingIndex(index);
  }

  removeFromParent(): void {
    this.setParent(null);
  }

  getChildByName(name: string): Node | null {
    return this._children.find((child) => child.name === name) ?? null;
  }

  getChildByPath(path: string): Node | null {
    const names = path.split('/').filter(Boolean);
    return names.reduce<Node | null>((node, name) => node?.getChildByName(name) ?? null, this);
  }

  getSiblingIndex(): number {
    return this._parent?._children.indexOf(this) ?? 0;
  }

  /** An index of -1 means last. */
  setSiblingIndex(index: number): void {
    const siblings = this._parent?._children;
    if (!siblings) return;
    siblings.splice(this.getSiblingIndex(), 1);
    siblings.splice(index < 0 ? siblings.length : index, 0, this);
    picture.stale = true;
  }

  addComponent<T extends Component>(typeOrName: (new () => T) | string): T {
    const type = resolve(typeOrName) as ComponentClass<T> | undefined;
    if (!type) throw new TypeError(`No component class named ${typeOrName}`);
    if (type._requireComponent && !this.getComponent(type._requireComponent)) this.addComponent(type._requireComponent);
    const component = new type();
    component.node = this;
    this._components.push(component);
    component._onAttached?.();
    if (this._activeInHierarchy) director._nodeActivator.activateComp(component);
    return component;
  }

  getComponent<T extends Component>(type: Class<T> | string): T | null {
    return this.getComponents(type)[0] ?? null;
  }

  getComponents<T extends Component>(typeOrName: Class<T> | string): T[] {
    const type = resolve(typeOrName);
    return type ? this._components.filter((component): component is T => component instanceof type) : [];
  }

  getComponentInChildren<T extends Component>(type: Class<T> | string): T | null {
    return this.getComponentsInChildren(type)[0] ?? null;
  }

  getComponentsInChildren<T extends Component>(type: Class<T> | string): T[] {
    const found: T[] = [];
    walk(this, (node) => found.push(...node.getComponents(type)));
    return found;
  }

  on(type: string, callback: Callback, target?: unknown, useCapture = false): void {
    this._eventProcessor.listeners(useCapture).on(type, callback, target);
  }

  once(type: string, callback: Callback, target?: unknown, useCapture = false): void {
    this._eventProcessor.listeners(useCapture).once(type, callback, target);
  }

  off(type: string, callback?: Callback, target?: unknown, useCapture = false): void {
    this._eventProcessor.listeners(useCapture).off(type, callback, target);
  }

  targetOff(target: unknown): void {
    this._eventProcessor.capturingTarget?.targetOff(target);
    this._eventProcessor.bubblingTarget?.targetOff(target);
  }

  hasEventListener(type: string, callback?: Callback, target?: unknown): boolean {
    return this._eventProcessor.hasEventListener(type, callback, target);
  }

  emit(type: string, ...args: unknown[]): void {
    this._eventProcessor.bubblingTarget?.emit(type, ...args);
  }

  pauseSystemEvents(recursive: boolean): void {
    this._pauseEvents(true, recursive);
  }

  resumeSystemEvents(recursive: boolean): void {
    this._pauseEvents(false, recursive);
  }

  private _pauseEvents(isPaused: boolean, recursive: boolean): void {
    this.eventProcessor.isPaused = isPaused;
    if (recursive) for (const child of this.children) child._pauseEvents(isPaused, true);
  }

  dispatchEvent(event: Event): void {
    this._eventProcessor.dispatchEvent(event);
  }

  /** Deactivates the node now; it leaves the tree at the end of the frame. */
  override destroy(): boolean {
    if (!super.destroy()) return false;
    this.active = false;
    return true;
  }

  destroyAllChildren(): void {
    for (const child of [...this._children]) child.destroy();
  }

  _instantiate(): Node {
    return cloneTree(this);
  }

  _onPreDestroy(): void {
    if (!(this._objFlags & Flags.Destroying)) this._destroyDescendants();
    for (const component of [...this._components]) component._destroyImmediate();
  }

  private _destroyDescendants(): void {
    const subtree: Node[] = [];
    walk(this, (node) => {
      node._objFlags |= Flags.Destroying;
      node.emit(Node.EventType.NODE_DESTROYED, node);
      subtree.push(node);
    });
    this._parent?._children.splice(this.getSiblingIndex(), 1);
    for (const node of subtree.slice(1).reverse()) node._destroyImmediate();
  }

  private _syncActivation(): void {
    const active = this._active && Boolean(this._parent?._activeInHierarchy);
    if (active !== this._activeInHierarchy) director._nodeActivator.activateNode(this, active);
  }
}
