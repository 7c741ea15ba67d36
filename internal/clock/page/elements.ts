// Elements that load something.
import { onEachDocument, whenListenedTo } from './documents';
import { loadMedia } from './media';
import { listen, replaceGetter, replaceMethod, replaceSetter, withhold } from './replace';
import { addressOf, type Completion, FILE, scheduler, type Turn } from './scheduler';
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

function noteMutations(records: MutationRecord[]): void {
  for (const { type, target, addedNodes, removedNodes } of records) {
    for (const node of removedNodes) if (!node.isConnected && !(node instanceof HTMLImageElement)) abandon(node);
    for (const node of type === 'attributes' ? [target] : addedNodes) {
      placeScripts(node);
      if (!node.isConnected) continue;
      for (const element of loadingIn(node)) expectLoad(element, element.getAttribute('src') ?? '');
    }
  }
}

export const isLoading = (element: Element): boolean => element.matches(LOADING);

export const awaitsFrame = (): boolean =>
  scheduler.completions.some(({ what, isCancelled }) => what.startsWith('the iframe') && !isCancelled);

const loadingIn = (node: Node): Element[] =>
  node instanceof Element ? [...(isLoading(node) ? [node] : []), ...node.querySelectorAll(LOADING)] : [];

function abandon(node: Node): void {
  for (const element of loadingIn(node)) loads.get(element)?.cancel();
}

export function controlElements(): void {
  controlSources();
  const observer = new MutationObserver(noteMutations);
  onEachDocument(() => observer.observe(document, { subtree: true, childList: true, attributeFilter: ['src'] }));
  let isListening = false;
  whenListenedTo(['animationend', 'animationiteration', 'transitionend'], () => {
    isListening = true;
  });
  onEachDocument(() =>
    listen(window, ['animationstart', 'transitionrun'], () => isListening && scheduler.report('a CSS animation')),
  );
}
