// Elements that load something, and the document's own load.
import { loadMedia } from './media';
import { fire, listen, replaceGetter, replaceMethod, replaceSetter, whenListenedTo, withhold } from './replace';
import { addressOf } from './requests';
import { type Completion, FILE, scheduler, type Turn, type Turns } from './scheduler';
import { placeScripts, withholdSource } from './scripts';

/** The elements whose load the game is yet to hear of. */
const loads = new WeakMap<Element, Completion | undefined>();

function expectLoad(element: Element, url: string): void {
  if (!loads.has(element)) {
    const take = (deliver: Turn) =>
      loads.get(element)?.arrive(() => {
        loads.set(element, undefined);
        deliver();
      });
    withhold(element, ['load', 'error'], take, ({ target }) => target === element && loads.get(element) !== undefined);
  }
  loads.get(element)?.cancel();
  loads.set(element, scheduler.expect(`the ${element.localName} ${addressOf(url)}`, FILE));
}

function sourceSet(element: Element): void {
  if (element instanceof HTMLImageElement && element.loading !== 'lazy') expectLoad(element, element.src);
  if (element instanceof HTMLMediaElement) loadMedia(element);
}

function controlSources(): void {
  for (const { prototype } of [HTMLImageElement, HTMLMediaElement])
    replaceSetter<Element>(
      prototype,
      'src',
      (set) =>
        function (url) {
          set.call(this, url);
          sourceSet(this);
        },
    );
  replaceMethod(
    Element.prototype,
    'setAttribute',
    (set) =>
      function (...args) {
        if (args[0] === 'src' && withholdSource(this, args[1])) return;
        set.apply(this, args);
        if (args[0] === 'src') sourceSet(this);
      },
  );
  replaceMethod(
    Element.prototype,
    'removeAttribute',
    (remove) =>
      function (name) {
        remove.call(this, name);
        if (name === 'src') loads.get(this)?.cancel();
      },
  );
  replaceGetter(
    HTMLImageElement.prototype,
    'complete',
    (complete) =>
      function () {
        return loads.get(this)?.isCancelled !== false && complete.call(this);
      },
  );
}

const LOADING =
  'link[rel=stylesheet][href],iframe[src]:not([src=""],[src^="about:"],[src^="javascript:"],[loading=lazy])';

let isParsed = false;

function noteMutations(records: MutationRecord[]): void {
  for (const { type, target, addedNodes, removedNodes } of records) {
    for (const node of removedNodes) if (!node.isConnected && !(node instanceof HTMLImageElement)) abandon(node);
    for (const node of type === 'attributes' ? [target] : addedNodes) {
      placeScripts(node);
      // Until then, the document's own load waits for them.
      if (!isParsed || !node.isConnected) continue;
      for (const element of loadingIn(node)) expectLoad(element, element.getAttribute('src') ?? '');
    }
  }
}

const loadingIn = (node: Node): Element[] =>
  node instanceof Element ? [...(node.matches(LOADING) ? [node] : []), ...node.querySelectorAll(LOADING)] : [];

function abandon(node: Node): void {
  for (const element of loadingIn(node)) loads.get(element)?.cancel();
}

export function controlElements(): void {
  controlSources();
  new MutationObserver(noteMutations).observe(document, { subtree: true, childList: true, attributeFilter: ['src'] });
  whenListenedTo(['animationend', 'animationiteration', 'transitionend'], () => scheduler.report('a CSS animation'));
  withhold(window, ['resize'], (deliver) => scheduler.happen('a change of the window size', deliver));
}

/** Returns what leads the document up to the end of its load. `runImports` reports whether there were any. */
export function controlLoad(runImports: () => Turns<boolean>): Turns {
  let deliverLoad: Turn | undefined;
  let isLoaded = document.readyState === 'complete';
  isParsed = isLoaded;
  listen(document, ['DOMContentLoaded'], () => {
    isParsed = true;
    scheduler.wake();
  });
  const take = (deliver: Turn) => {
    deliverLoad = deliver;
    if (isLoaded) scheduler.soon(deliver);
    scheduler.wake();
  };
  withhold(window, ['load'], take, ({ target }) => target === document);
  const { get: readyState } = Object.getOwnPropertyDescriptor(Document.prototype, 'readyState') ?? {};
  withhold(
    document,
    ['readystatechange'],
    () => {},
    () => !isLoaded && readyState?.call(document) === 'complete',
  );
  replaceGetter(
    Document.prototype,
    'readyState',
    (get) =>
      function () {
        const state = get.call(this);
        return this === document && state === 'complete' && !isLoaded ? 'interactive' : state;
      },
  );
  return (function* () {
    if (isLoaded) return;
    yield* scheduler.until(() => isParsed, FILE.patience);
    // The browser's load waits for them.
    while (yield* runImports());
    if (!(yield* scheduler.until(() => deliverLoad !== undefined, FILE.patience)))
      scheduler.report("the page's load, which took too long to wait for");
    isLoaded = true;
    if (!deliverLoad) return;
    yield () => fire(document, new Event('readystatechange'));
    yield deliverLoad;
  })();
}
