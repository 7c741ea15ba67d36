// fetch and XMLHttpRequest.
import { inTurn } from './promises';
import { fire, onConstruct, replaceGetter, replaceMethod, withhold } from './replace';
import { addressOf, type Completion, REQUEST, scheduler } from './scheduler';

function describe(method: unknown, url: unknown): string {
  const what = `${String(method).toUpperCase()} ${addressOf(url)}`;
  if (!/^(GET|HEAD) /.test(what)) scheduler.report(`the server's answer to ${what}`);
  return what;
}

/** A request from its `send` until the game has heard the end of it. */
interface Sent {
  completion: Completion;
  readyState: number;
  /** The turns that tell of its last progress and of its end. */
  news: Map<string, () => void>;
}

const XHR_EVENTS = ['readystatechange', 'progress', 'load', 'error', 'abort', 'timeout', 'loadend'];

function controlXHR(): void {
  const opened = new WeakMap<XMLHttpRequest, { method: unknown; url: unknown; isAsync: boolean }>();
  const sents = new WeakMap<XMLHttpRequest, Sent>();

  function tell(request: XMLHttpRequest, sent: Sent): void {
    for (const state of sent.news.has('load') ? [2, 3] : []) {
      sent.readyState = state;
      fire(request, new Event('readystatechange'));
      if (sents.get(request) !== sent) return; // its listener has aborted it
    }
    sent.news.get('progress')?.();
    sents.delete(request);
    for (const type of XHR_EVENTS) if (type !== 'progress') sent.news.get(type)?.();
  }

  function drop(request: XMLHttpRequest): boolean {
    sents.get(request)?.completion.cancel();
    return sents.delete(request);
  }

  onConstruct<XMLHttpRequest>('XMLHttpRequest', (request) => {
    const take = (deliver: () => void, { type }: Event) => {
      const sent = sents.get(request) as Sent;
      sent.completion.waited = 0;
      sent.news.set(type, deliver);
      if (type === 'loadend') sent.completion.arrive(() => tell(request, sent));
    };
    withhold(request, XHR_EVENTS, take, () => sents.has(request));
  });
  const { prototype } = XMLHttpRequest;
  replaceMethod(
    prototype,
    'open',
    (open) =>
      function (...args) {
        drop(this);
        opened.set(this, { method: args[0], url: args[1], isAsync: args.length < 3 || Boolean(args[2]) });
        open.apply(this, args);
      },
  );
  replaceMethod(
    prototype,
    'send',
    (send) =>
      function (...args) {
        send.apply(this, args);
        const { method, url, isAsync } = opened.get(this) ?? {};
        if (!isAsync) return;
        sents.set(this, {
          completion: scheduler.expect(describe(method, url), REQUEST),
          readyState: 1,
          news: new Map(),
        });
      },
  );
  replaceMethod(
    prototype,
    'abort',
    (abort) =>
      function () {
        // The browser says nothing of one that has already ended, although the game does not know that yet.
        if (drop(this) && this.readyState === 4) {
          fire(this, new Event('readystatechange'));
          for (const type of ['abort', 'loadend']) fire(this, new ProgressEvent(type));
        }
        abort.call(this);
      },
  );
  replaceGetter(
    prototype,
    'readyState',
    (readyState) =>
      function () {
        return sents.get(this)?.readyState ?? readyState.call(this);
      },
  );
}

export function controlRequests(): void {
  replaceMethod(globalThis, 'fetch', (fetch) => (...args) => {
    const [input, init] = args;
    const what = describe(init?.method ?? input?.method ?? 'GET', input?.url ?? input);
    return inTurn(what, REQUEST, fetch.apply(globalThis, args));
  });
  controlXHR();
}
