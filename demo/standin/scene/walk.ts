import type { Node } from './node';

/**
 * Visits parents before children, in drawing order; returning false skips a node's children.
 * It keeps its own stack so that depth is no limit.
 */
export function walk(root: Node, visit: (node: Node) => unknown): void {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (!node.isValid || visit(node) === false) continue;
    const { children } = node;
    for (let i = children.length - 1; i >= 0; i--) stack.push(children[i] as Node);
  }
}
