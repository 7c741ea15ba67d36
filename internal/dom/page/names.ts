// Roles and names as Playwright computes them, for the plain cases. A selector uses one only where Chrome's agrees.

export const tidy = (text: string | null | undefined): string =>
  (text ?? '')
    .replace(/[\u200b\u00ad]/g, '')
    .trim()
    .replace(/\s+/g, ' ');

const INPUT_ROLES: Record<string, string | undefined> = {
  button: 'button',
  submit: 'button',
  reset: 'button',
  image: 'button',
  file: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  search: 'searchbox',
  hidden: '',
};
const TAG_ROLES: Record<string, string | undefined> = { button: 'button', textarea: 'textbox', option: 'option' };
const NAMED_BY_CONTENT = /^(button|link|checkbox|radio|switch|tab|option|treeitem|menuitem.*)$/;

export function roleOf(element: Element): string {
  const given = element.getAttribute('role')?.trim().split(' ')[0];
  if (given) return given;
  if (element instanceof HTMLInputElement) return element.list ? 'combobox' : (INPUT_ROLES[element.type] ?? 'textbox');
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  return element.matches('a[href], area[href]') ? 'link' : (TAG_ROLES[element.localName] ?? '');
}

export function parentOf(element: Element): Element | null {
  return element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host ?? null;
}

export function* lineage(element: Element | null): Generator<Element> {
  for (let at = element; at; at = parentOf(at)) yield at;
}

export const isRendered = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });

function contentOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches('script, style, select, textarea, [aria-hidden=true]')) return '';
  const { display } = getComputedStyle(node);
  if (display === 'none') return '';
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  const children = assigned.length > 0 ? assigned : [...(node.shadowRoot ?? node).childNodes];
  const text = node.getAttribute('aria-label') || node.getAttribute('alt') || children.map(contentOf).join('');
  return (display === 'inline' || display === 'contents') && node.localName !== 'br' ? text : ` ${text} `;
}

const labelsByRoot = new Map<Node, Map<Element | null, HTMLLabelElement[]>>();

/** element.labels searches the whole tree each time. The bundle is run anew for each call, so this cache cannot go stale. */
function labelsOf(element: Element): Element[] {
  const root = element.getRootNode() as Document;
  if (!labelsByRoot.has(root))
    labelsByRoot.set(
      root,
      Map.groupBy(root.querySelectorAll('label'), (label) => label.control),
    );
  return labelsByRoot.get(root)?.get(element) ?? [];
}

function referenced(element: Element): Element[] {
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  return ids.flatMap((id) => (element.getRootNode() as Document).getElementById(id) ?? []);
}

export function nameOf(element: Element): string {
  // The two commonest cases need no styles, which matters on a page with thousands of targets.
  if (!element.hasAttribute('aria-labelledby')) {
    const isPlain =
      (element.localName === 'a' || element.localName === 'button') &&
      !element.firstElementChild &&
      labelsOf(element).length === 0;
    const name =
      tidy(element.getAttribute('aria-label')) ||
      (isPlain && NAMED_BY_CONTENT.test(roleOf(element)) && tidy(element.textContent));
    if (name) return name;
  }
  const isButtonInput = element.matches('input[type=button], input[type=submit], input[type=reset]');
  const sources = [
    () => referenced(element).map(contentOf).join(' '),
    () => element.getAttribute('aria-label'),
    () => (isButtonInput ? (element as HTMLInputElement).value : labelsOf(element).map(contentOf).join(' ')),
    () => (NAMED_BY_CONTENT.test(roleOf(element)) ? contentOf(element) : ''),
    () => element.getAttribute('title'),
    () => element.getAttribute('placeholder'),
  ];
  for (const source of sources) {
    const name = tidy(source());
    if (name) return name;
  }
  return '';
}

/** The texts by which Playwright's getByLabel knows an element. */
export function labelTextsOf(element: Element): string[] {
  const named = referenced(element);
  const label = tidy(element.getAttribute('aria-label'));
  if (named.length === 0 && label) return [label];
  return (named.length > 0 ? named : labelsOf(element)).map((each) => tidy(each.textContent));
}
