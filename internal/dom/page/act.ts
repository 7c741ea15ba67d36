// Checks before an action, and the parts of one that input events cannot do.
import { isRendered, lineage, tidy } from './names';

export type Action = 'click' | 'fill' | 'hover' | 'select' | 'key';

export interface Check {
  reason?: string;
  why?: string;
  at?: { x: number; y: number };
  secret?: boolean;
}

const TYPED = /^(text|email|password|search|tel|url|number)$/;
const PICKED = /^(date|datetime-local|month|week|time|color|range)$/;

function describe(element: Element | null): string {
  if (!element) return 'the edge of the page';
  const mark = element.id ? `#${element.id}` : element.classList[0] ? `.${element.classList[0]}` : '';
  const text = tidy(element.textContent).slice(0, 40);
  return `<${element.localName}${mark}>${text ? ` ${JSON.stringify(text)}` : ''}`;
}

/** What lies over the element at a point of its document's viewport; '' if nothing does. */
export function coverAt(element: Element, x: number, y: number): string {
  const top = (element.getRootNode() as Document).elementFromPoint(x, y);
  const reaches = (at: Element) =>
    at === element || (at as HTMLLabelElement).control === element || element.contains(at.assignedSlot);
  return [...lineage(top)].some(reaches) ? '' : describe(top);
}

function wrongKind(element: Element, action: Action): string {
  if (action === 'select')
    return element instanceof HTMLSelectElement ? '' : 'it is no <select>; click it, and then its option';
  if (action !== 'fill') return '';
  const isField =
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement && (TYPED.test(element.type) || PICKED.test(element.type)));
  return isField || (element as HTMLElement).isContentEditable ? '' : 'it takes no text';
}

export function check(element: Element, action: Action): Check {
  if (!element.isConnected) return { reason: 'stale', why: 'it has left the page' };
  const why = wrongKind(element, action);
  if (why) return { reason: 'wrong-kind', why };
  // A styled checkbox is often hidden behind its label.
  const shown = [element, ...((element as HTMLInputElement).labels ?? [])].find((each) => {
    const { width, height } = each.getBoundingClientRect();
    return isRendered(each) && width > 1 && height > 1;
  });
  if (!shown) return { reason: 'hidden', why: 'it is not visible' };
  const isOff = element.matches(':disabled') || [...lineage(element)].some((at) => at.ariaDisabled === 'true');
  if (isOff && action !== 'hover') return { reason: 'disabled', why: 'it is disabled' };
  if (action === 'fill' && (element as HTMLInputElement).readOnly)
    return { reason: 'disabled', why: 'it is read-only' };

  let cover = '';
  for (const block of ['nearest', 'center'] as const) {
    shown.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    const box =
      [...shown.getClientRects()].find((rect) => rect.width > 0 && rect.height > 0) ?? shown.getBoundingClientRect();
    const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
    const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
    cover = coverAt(shown, x, y);
    if (!cover) return { at: { x, y }, secret: element.matches('input[type=password]') };
  }
  return { reason: 'covered', why: `${cover} is over it` };
}

function announce(element: Element): void {
  for (const type of ['input', 'change']) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** Focuses a field with its text selected. It fills in a picker itself, since that takes no typing. */
export function prepareFill(element: Element, text: string): Check & { done?: true } {
  (element as HTMLElement).focus();
  if (element instanceof HTMLInputElement && PICKED.test(element.type)) {
    const before = element.value;
    // The prototype's setter goes past a framework's tracking, as a user's input does.
    const assign = (value: string) => Reflect.set(HTMLInputElement.prototype, 'value', value, element);
    assign(text);
    if (element.value !== text) {
      assign(before);
      return { reason: 'wrong-kind', why: `a ${element.type} field does not take that value` };
    }
    announce(element);
    return { done: true };
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) element.select();
  else getSelection()?.selectAllChildren(element);
  // Text goes to whatever has the focus, and a password must not go elsewhere.
  return element.matches(':focus-within') || (element.getRootNode() as Document).activeElement === element
    ? {}
    : { reason: 'covered', why: 'the page moved the focus away from it' };
}

export function select(element: Element, text: string): Check & { options?: string[] } {
  const options = [...(element as HTMLSelectElement).options].filter((option) => !option.matches(':disabled'));
  const chosen =
    options.find((option) => tidy(option.label) === tidy(text)) ?? options.find((option) => option.value === text);
  if (!chosen)
    return {
      reason: 'not-found',
      why: `it has no option ${JSON.stringify(text)}`,
      options: options.slice(0, 20).map((option) => option.label),
    };
  (element as HTMLSelectElement).selectedIndex = chosen.index;
  announce(element);
  return {};
}

const QUIET_MS = 60;
const RESTLESS_MS = 600;

/** Resolves when the document has loaded and stopped changing, or clearly never will. */
export function quiet(): Promise<{ loading: boolean }> {
  return new Promise((resolve) => {
    const finish = () => {
      observer.disconnect();
      resolve({ loading: document.readyState === 'loading' });
    };
    let timer = setTimeout(finish, QUIET_MS);
    const observer = new MutationObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(finish, QUIET_MS);
    });
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    setTimeout(finish, RESTLESS_MS);
  });
}
