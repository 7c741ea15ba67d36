// Finds what a selector would match in Playwright, in this document and its open shadow roots.
import { isRendered, labelTextsOf, lineage, nameOf, roleOf, tidy } from './names';

/** A selector in the form in which it can be checked here. */
export type Query =
  | { role: string; name: string }
  | { label: string }
  /** Each part is looked for inside the one before, across shadow roots. */
  | { css: string[] }
  | { xpath: string }
  /** An element inside a `tag` that has `text` as its own (direct), or as that of an element in it. */
  | { tag: string; text: string; direct: boolean; inner: Query };

function rootsOf(root: Document | ShadowRoot | Element): ParentNode[] {
  const hosts = [...(root instanceof Element ? [root] : []), ...root.querySelectorAll('*')];
  return [root, ...hosts.flatMap((host) => (host.shadowRoot ? rootsOf(host.shadowRoot) : []))];
}

/** An element's own runs of text, between its child elements. */
export function ownTextsOf(element: Element): string[] {
  const runs = [''];
  for (let node = element.firstChild; node; node = node.nextSibling) {
    if (node.nodeType === Node.TEXT_NODE) runs[runs.length - 1] += node.nodeValue ?? '';
    else if (node.nodeType !== Node.COMMENT_NODE) runs.push('');
  }
  return runs.filter(Boolean).map(tidy).filter(Boolean);
}

/** It caches, so it serves one state of the document only. */
export class Finder {
  private readonly roots = rootsOf(document);
  private readonly groups = new Map<string, Map<string, Element[]>>();

  private all(css: string, roots = this.roots): Element[] {
    const search = () => roots.flatMap((root) => [...root.querySelectorAll(css)]);
    if (roots !== this.roots) return search();
    return this.group(`css ${css}`, () => search().map((each) => ['', each])).get('') ?? [];
  }

  private group(key: string, make: () => [string, Element][]): Map<string, Element[]> {
    let group = this.groups.get(key);
    if (!group) {
      group = new Map();
      for (const [name, element] of make()) {
        if (!group.get(name)?.push(element)) group.set(name, [element]);
      }
      this.groups.set(key, group);
    }
    return group;
  }

  find(query: Query): Element[] {
    if ('role' in query) {
      const byRole = this.group('', () =>
        this.all('[role], a, area, button, input, select, textarea, option').map((each) => [roleOf(each), each]),
      );
      const byName = this.group(`role ${query.role}`, () =>
        (byRole.get(query.role) ?? []).map((each) => [nameOf(each), each]),
      );
      const isExposed = (element: Element) =>
        isRendered(element) && ![...lineage(element)].some((at) => at.ariaHidden === 'true');
      const exposed = this.group(`exposed ${query.role} ${query.name}`, () =>
        (byName.get(query.name) ?? []).filter(isExposed).map((each) => ['', each]),
      );
      return exposed.get('') ?? [];
    }
    if ('label' in query) {
      const labelled = () =>
        this.all('[aria-label], [aria-labelledby], button, input, select, textarea, meter, output, progress');
      const pairs = (element: Element) => labelTextsOf(element).map((text): [string, Element] => [text, element]);
      return this.group('labels', () => labelled().flatMap(pairs)).get(query.label) ?? [];
    }
    if ('css' in query) {
      const [first = '', ...rest] = query.css;
      const inside = (found: Element[], css: string) => [
        ...new Set(found.flatMap((host) => this.all(css, rootsOf(host)))),
      ];
      return rest.reduce(inside, this.all(first));
    }
    if ('xpath' in query) {
      const result = document.evaluate(query.xpath, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
      return Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i) as Element);
    }
    const pairs = (element: Element) => ownTextsOf(element).map((text): [string, Element] => [text, element]);
    const showing =
      this.group('texts', () => this.all('body :not(script, style, noscript, :empty), :host *').flatMap(pairs)).get(
        query.text,
      ) ?? [];
    const holders = showing.flatMap((element) => (query.direct ? [element] : [...lineage(element)].slice(1)));
    const inside = new Set(
      holders.flatMap((holder) => (holder.localName === query.tag ? this.all('*', rootsOf(holder)) : [])),
    );
    return this.find(query.inner).filter((element) => inside.has(element));
  }
}
