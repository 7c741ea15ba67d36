import type { Component } from './component';
import type { Node } from './node';

const another = <T extends object>(template: T): T => Reflect.construct(template.constructor, []);

/** Copies the tree, and of each component the fields that are declared with `property`. */
export function cloneTree(template: Node): Node {
  const clones = new Map<unknown, unknown>();
  const pairs: [Component, Component][] = [];
  const cloneNode = (node: Node, parent: Node | null): Node => {
    const clone = Object.assign(another(node), { _name: node._name, _active: node._active, _layer: node._layer });
    Object.assign(clone, { _parent: parent, position: node.position, scale: node.scale, angle: node.angle });
    clones.set(node, clone);
    for (const component of node._components) {
      const copy = Object.assign(another(component), { node: clone, _enabled: component._enabled });
      clone._components.push(copy);
      copy._onAttached?.();
      clones.set(component, copy);
      pairs.push([component, copy]);
    }
    clone._children = node._children.map((child) => cloneNode(child, clone));
    return clone;
  };
  const root = cloneNode(template, null);
  const copyOf = (value: unknown): unknown => (Array.isArray(value) ? value.map(copyOf) : (clones.get(value) ?? value));
  for (const [component, copy] of pairs) {
    const { __props__: keys = [] } = component.constructor as { __props__?: string[] };
    for (const key of keys) Reflect.set(copy, key, copyOf(Reflect.get(component, key)));
  }
  return root;
}

export const instantiate = (template: Node): Node => template._instantiate();
