// The functions that the Go package dom calls. Each takes its arguments, and then elements.
import { type Action, check, coverAt, prepareFill, quiet, select } from './act';
import { Finder, type Query } from './finder';
import { type Known, planFor } from './plan';

/** The element and everything that its events bubble to. */
function bubblePath(element: Element): (Node | Window)[] {
  const path: Node[] = [];
  for (let at: Node | null = element; at; at = at.parentNode ?? (at as ShadowRoot).host ?? null) path.push(at);
  return [...path, window];
}

export const methods = {
  plans({ known, limit }: { known: Known[]; limit: number }, ...elements: Element[]) {
    const finder = new Finder();
    return elements.map((element, i) =>
      element?.isConnected ? planFor(finder, element, known[i] as Known, limit) : [],
    );
  },
  /** The one element that the first decisive query matches. */
  refind({ queries }: { queries: Query[] }) {
    const finder = new Finder();
    return queries.map((query) => finder.find(query)).find((found) => found.length === 1)?.[0];
  },
  check: ({ action }: { action: Action }, element: Element) => check(element, action),
  prepareFill: ({ text }: { text: string }, element: Element) => prepareFill(element, text),
  select: ({ text }: { text: string }, element: Element) => select(element, text),
  focus: (_: unknown, element: HTMLElement) => element.focus() ?? {},
  /** Takes a point of a frame's viewport out into the frame's parent. */
  leaveFrame({ x, y }: { x: number; y: number }, frame: HTMLElement) {
    const box = frame.getBoundingClientRect();
    const { paddingLeft, paddingTop } = getComputedStyle(frame);
    const at = {
      x: box.x + ((frame.clientLeft + Number.parseFloat(paddingLeft) + x) * box.width) / frame.offsetWidth,
      y: box.y + ((frame.clientTop + Number.parseFloat(paddingTop) + y) * box.height) / frame.offsetHeight,
    };
    return { at, cover: coverAt(frame, at.x, at.y) };
  },
  above: ({ level }: { level: number }, element: Element) => bubblePath(element)[level],
  /** React and Vue listen through a function of their own, and keep the page's on the element. */
  frameworkHandler({ level }: { level: number }, element: Element) {
    const holder = bubblePath(element)[level] as unknown as Record<
      PropertyKey,
      Record<string, { value?: unknown } | undefined>
    >;
    const keys = holder instanceof Element ? Reflect.ownKeys(holder) : [];
    const handlers = keys
      .filter((key) => /^__reactProps|_vei\)?$/.test(String(key)))
      .map((key) => holder[key]?.onClick ?? holder[key]?.onSubmit);
    return handlers.map((handler) => handler?.value ?? handler).find((handler) => typeof handler === 'function');
  },
  passwords: () => [...document.querySelectorAll<HTMLInputElement>('input[type=password]')].map((field) => field.value),
  quiet,
};
