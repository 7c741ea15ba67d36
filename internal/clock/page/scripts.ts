// A script runs as soon as it arrives, so each is kept from loading until its turn, and nothing else runs until it has.
import { ask } from './client';
import { type Fn, listen, replaceGetter, replaceMethod, replaceSetter } from './replace';
import { addressOf, FILE, scheduler, type Turns } from './scheduler';

const { setAttribute } = Element?.prototype ?? {};

/** The elements whose src is kept from them. */
const sources = new WeakMap<Element, string>();
/** Those of them that are not in the document yet. */
const unplaced = new Set<HTMLScriptElement>();
/** Those that are. */
const placed = new WeakSet<Node>();

const isCode = ({ type, noModule }: HTMLScriptElement): boolean =>
  !noModule && /^(|module|\w+\/(x-)?(java|ecma)script.*)$/i.test(type);

function preload(attributes: Partial<HTMLLinkElement>, loaded: () => void): HTMLLinkElement {
  const nonce = document.querySelector<HTMLElement>('script[nonce]')?.nonce; // for a page with a content security policy
  const link = Object.assign(document.createElement('link'), { nonce }, attributes);
  listen(link, ['load', 'error'], loaded);
  document.documentElement.append(link);
  return link;
}

function giveSource(script: HTMLScriptElement): void {
  setAttribute?.call(script, 'src', sources.get(script) as string);
  sources.delete(script);
}

function load(script: HTMLScriptElement): void {
  const { src: href, crossOrigin, integrity, referrerPolicy } = script;
  const what = `the script ${addressOf(href)}`;
  const completion = scheduler.expect(what, FILE);
  const run = () => {
    link?.remove();
    listen(script, ['load', 'error'], scheduler.block(what));
    const wasRemoved = !script.isConnected;
    giveSource(script);
    if (wasRemoved) document.documentElement.appendChild(script).remove();
  };
  // So that scripts download side by side, although they run one by one.
  const link =
    script.type !== 'module' && /^https?:/.test(href)
      ? preload({ rel: 'preload', as: 'script', href, crossOrigin, integrity, referrerPolicy }, () =>
          completion.arrive(run),
        )
      : undefined;
  if (!link) completion.arrive(run);
}

/** To be told of each element that has joined the document. */
export function placeScripts(added?: Node): void {
  if (added instanceof HTMLScriptElement && added.async && added.hasAttribute('src') && !placed.has(added)) {
    // The parser's own would run when they arrive. Any other is on its way already.
    if (document.readyState === 'loading') Object.assign(added, { async: false, defer: true });
    else scheduler.report(`the script ${addressOf(added.src)}, which was made from HTML`);
  }
  for (const script of unplaced) {
    if (!script.isConnected && !added?.contains(script)) continue;
    unplaced.delete(script);
    placed.add(script);
    (isCode(script) ? load : giveSource)(script);
  }
}

/** It reports whether the element's src is now ours to give. */
export function withholdSource(script: Element, url: unknown): boolean {
  if (!(script instanceof HTMLScriptElement) || script.hasAttribute('src') || script.text !== '') return false;
  if (!sources.has(script)) unplaced.add(script);
  sources.set(script, String(url));
  if (script.isConnected) queueMicrotask(() => placeScripts());
  return true;
}

/** A module that is already there takes a task for each level of its imports. */
const TASKS_TO_EVALUATE = 64;

/** Runs a module that the game has imported. Nothing in a page sees an import begin, so the client has held it back. */
export function* runImport(request: string): Turns {
  for (let urls = yield* ask('release', { request }); urls.length > 0; urls = yield* ask('release', { request })) {
    // A link to a module says when the browser has parsed it, and so has asked for its imports.
    let left = urls.length;
    const parsed = () => {
      left--;
      scheduler.wake();
    };
    const links = urls.map((href) => preload({ rel: 'modulepreload', href }, parsed));
    yield* scheduler.until(() => left === 0, FILE.patience);
    for (const link of links) link.remove();
    for (let i = 0; i < TASKS_TO_EVALUATE; i++) {
      scheduler.wake();
      yield;
    }
  }
}

export function controlScripts(): void {
  const { prototype } = HTMLScriptElement;
  replaceSetter(
    prototype,
    'src',
    (set) =>
      function (url) {
        if (!withholdSource(this, url)) set.call(this, url);
      },
  );
  replaceGetter(
    prototype,
    'src',
    (get) =>
      function () {
        const url = sources.get(this);
        return url === undefined ? get.call(this) : (URL.parse(url, this.baseURI)?.href ?? url);
      },
  );
  // The client lets a script pass that was asked for from our code, as the parser's must.
  const fromOurCode = (write: Fn): Fn =>
    function (...text) {
      write.apply(this, text);
    };
  for (const key of ['write', 'writeln']) replaceMethod(Document.prototype, key, fromOurCode);
  scheduler.beforeFrame.push(() => void placeScripts());
}
