import { Flags, isValid } from '../core/object';
import { picture } from '../render/picture';
import type { Component } from '../scene/component';
import type { Node } from '../scene/node';
import { walk } from '../scene/walk';
import { type ComponentScheduler, logErrors } from './component-scheduler';

export class NodeActivator {
  constructor(private readonly _components: ComponentScheduler) {}

  activateNode(root: Node, active: boolean): void {
    picture.stale = true;
    if (active) this._activate(root);
    else this._deactivate(root);
  }

  /** Every component passes through here before its onLoad. With a batch, loading is left to the caller. */
  activateComp(component: Component, batch?: Component[]): void {
    if (batch) {
      batch.push(component);
      return;
    }
    this._load(component);
    this._enable(component);
  }

  // The whole subtree loads before any of it is enabled.
  private _activate(root: Node): void {
    const batch: Component[] = [];
    walk(root, (node) => {
      if (!node.active) return false;
      node._activeInHierarchy = true;
      for (const component of node.components) this.activateComp(component, batch);
      return true;
    });
    for (const component of batch) logErrors(() => this._load(component));
    for (const component of batch) logErrors(() => this._enable(component));
  }

  private _deactivate(root: Node): void {
    walk(root, (node) => {
      if (!node.activeInHierarchy) return false;
      node._activeInHierarchy = false;
      for (const component of [...node.components]) this._components.disableComp(component);
      // An onDisable may have switched the node back on.
      return !node.activeInHierarchy;
    });
  }

  private _load(component: Component): void {
    if (!isValid(component, true) || !component.node.activeInHierarchy) return;
    if (component._objFlags & Flags.IsOnLoadStarted) return;
    component._objFlags |= Flags.IsOnLoadStarted;
    component.onLoad?.();
    component._objFlags |= Flags.IsOnLoadCalled;
  }

  private _enable(component: Component): void {
    if (isValid(component, true) && component.enabledInHierarchy) this._components.enableComp(component);
  }
}
