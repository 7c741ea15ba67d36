// Ways to name an element for Playwright, each checked to match it alone.
import { type Finder, ownTextsOf, type Query } from './finder';
import { labelTextsOf, lineage, nameOf, roleOf, tidy } from './names';

export interface Candidate {
  kind: 'role' | 'label' | 'testid' | 'css' | 'near' | 'xpath';
  selector: string;
  /** From 0 to 1: how much it says, and how likely it is to outlive a change to the page. */
  score: number;
  /** Set where it depends on position, and so could name another element after a change. */
  positional?: true;
  query: Query;
}

/** What Chrome's accessibility tree calls the element. */
export interface Known {
  role: string;
  name: string;
}

const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-qa', 'data-cy'];
const MAX_NAME = 80;

const cssString = (text: string): string =>
  `"${text.replace(/["\\]/g, '\\$&').replace(/[\n\r\f]/g, (char) => `\\${char.charCodeAt(0).toString(16)} `)}"`;

/** Names such as css-1q2w3e, Button_root__x7Ab2 and :r3: change with every build. */
const isGenerated = (name: string): boolean =>
  /\d{3}|\d[a-z]+\d|[a-z]\d[a-z]|__\w{4,}$|^(css|sc|jsx|svelte|radix|ember)-|[:«]/i.test(name);

function* stableCSS(element: Element): Generator<string> {
  const tag = CSS.escape(element.localName);
  if (element.id && !isGenerated(element.id))
    yield /^[a-z][\w-]*$/i.test(element.id) ? `#${element.id}` : `[id=${cssString(element.id)}]`;
  for (const attribute of ['name', 'placeholder', 'href', 'title', 'alt', 'type']) {
    const value = element.getAttribute(attribute);
    if (value && value.length <= MAX_NAME && !value.includes('?')) yield `${tag}[${attribute}=${cssString(value)}]`;
  }
  for (const name of element.classList) if (/^[a-z][\w-]*$/i.test(name) && !isGenerated(name)) yield `${tag}.${name}`;
}

const families = new Map<Node | null, Map<string, Element[]>>();

function siblingsLike(element: Element): Element[] {
  const { parentNode: parent } = element;
  if (!families.has(parent))
    families.set(
      parent,
      Map.groupBy(parent?.children ?? [], (sibling) => sibling.localName),
    );
  return families.get(parent)?.get(element.localName) ?? [];
}

/** A path of children, for each tree from the document down to the element's. */
function structuralCSS(element: Element): string[] {
  const steps: string[] = [];
  for (let at: Element | null = element; at; at = at.parentElement) {
    const alike = siblingsLike(at);
    steps.unshift(CSS.escape(at.localName) + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(at) + 1})` : ''));
  }
  const { host } = element.getRootNode() as ShadowRoot;
  return [...(host ? structuralCSS(host) : []), steps.join(' > ')];
}

function xpathOf(element: Element): string {
  const step = (at: Element) =>
    `/${at instanceof HTMLElement ? at.localName : `*[local-name()="${at.localName}"]`}[${siblingsLike(at).indexOf(at) + 1}]`;
  return [...lineage(element)].reverse().map(step).join('');
}

/** The texts around an element that could tell it from its namesakes, the nearest first. */
function* neighbours(element: Element): Generator<[Element, Element, string]> {
  for (const holder of [...lineage(element)].slice(1, -2).slice(0, 5)) {
    const near = document.createNodeIterator(holder, NodeFilter.SHOW_ELEMENT);
    for (let tried = 0; tried < 4 && near.nextNode(); ) {
      const other = near.referenceNode as Element;
      const text =
        element.contains(other) || other.matches('script, style, noscript') ? undefined : ownTextsOf(other)[0];
      if (!text || text.length > MAX_NAME) continue;
      tried++;
      yield [holder, other, text];
    }
  }
}

type Kinds = Generator<Candidate>[];

function kindsFor(element: Element, known: Known): Kinds {
  const [role, name] = [roleOf(element), nameOf(element)];
  const agrees = role === known.role && name === tidy(known.name) && name !== '' && name.length <= MAX_NAME;
  const byRole = { selector: `role=${role}[name=${JSON.stringify(name)}s]`, query: { role, name } };
  const byTag = { selector: `css=${CSS.escape(element.localName)}`, query: { css: [CSS.escape(element.localName)] } };
  const css = (kind: Candidate['kind'], score: number, ...parts: string[]): Candidate => {
    return { kind, score, selector: parts.map((part) => `css=${part}`).join(' >> '), query: { css: parts } };
  };
  function* each<T>(items: Iterable<T>, make: (item: T) => Candidate) {
    for (const item of items) yield make(item);
  }
  const inner = agrees ? byRole : byTag;
  return [
    each(agrees ? [byRole] : [], (found) => ({ kind: 'role', score: 0.95, ...found })),
    each(
      TEST_IDS.filter((id) => element.hasAttribute(id)),
      (id) => css('testid', 0.9, `[${id}=${cssString(element.getAttribute(id) ?? '')}]`),
    ),
    each(
      labelTextsOf(element).filter((label) => label && label.length <= MAX_NAME),
      (label) => {
        return { kind: 'label', score: 0.85, selector: `internal:label=${JSON.stringify(label)}s`, query: { label } };
      },
    ),
    each(stableCSS(element), (selector) => css('css', 0.7, selector)),
    each(neighbours(element), ([holder, showing, text]) => {
      const [direct, shows] = [holder === showing, `:text-is(${cssString(text)})`];
      const selector = `css=${CSS.escape(holder.localName)}${direct ? shows : `:has(${shows})`} >> ${inner.selector}`;
      return { kind: 'near', score: 0.6, selector, query: { tag: holder.localName, text, direct, inner: inner.query } };
    }),
    each([element], () => ({ ...css('css', 0.3, ...structuralCSS(element)), positional: true })),
    each(element.getRootNode() === document ? [element] : [], () => {
      const xpath = xpathOf(element);
      return { kind: 'xpath', score: 0.2, selector: `xpath=${xpath}`, positional: true, query: { xpath } };
    }),
  ];
}

/** The best candidate of each kind, up to limit of them, the best first. */
export function planFor(finder: Finder, element: Element, known: Known, limit: number): Candidate[] {
  const plan: Candidate[] = [];
  for (const kind of kindsFor(element, known)) {
    for (const candidate of plan.length < limit ? kind : []) {
      const found = finder.find(candidate.query);
      if (found.length === 1 && found[0] === element && plan.push(candidate)) break;
    }
  }
  return plan;
}
