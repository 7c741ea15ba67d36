// Each function starts one kind of target, and resolves with what that target said.
const otherOrigin = `http://${location.hostname === 'localhost' ? '127.0.0.1' : 'localhost'}:${location.port}`;
const script = (source) => `/script.js?${new URLSearchParams({ source })}`;
const next = (target, type) => new Promise((done) => target.addEventListener(type, done, { once: true }));

async function message(port) {
  port.start?.();
  const event = await Promise.race([next(port, 'message'), next(port, 'error')]);
  return event.type === 'error' ? `it did not start: ${event.message}` : event.data;
}

const worker = (type) => message(new Worker(script('postMessage("ran")'), { type }));
const nestedWorker = () =>
  message(new Worker(script(`new Worker(${JSON.stringify(script('postMessage("ran")'))}).onmessage = (e) => postMessage(e.data)`)));
const sharedWorker = () => message(new SharedWorker(script('onconnect = (e) => e.ports[0].postMessage("ran")'), crypto.randomUUID()).port);

async function audioWorklet() {
  const audio = new OfflineAudioContext(1, 128, 8000);
  await audio.audioWorklet.addModule(
    script(`registerProcessor("p", class extends AudioWorkletProcessor { constructor() { super(); this.port.postMessage("ran") } process() {} })`),
  );
  return message(new AudioWorkletNode(audio, 'p').port);
}

const paintWorklet = () => CSS.paintWorklet.addModule(script('registerPaint("p", class { paint() {} })')).then(() => 'ran');

/** Registers a worker that answers /served with its version, or replaces the one that is there. */
async function serviceWorker(version) {
  const controlled = next(navigator.serviceWorker, 'controllerchange');
  await navigator.serviceWorker.register(
    script(`oninstall = () => skipWaiting();
      onactivate = (e) => e.waitUntil(clients.claim());
      onfetch = (e) => { if (e.request.url.endsWith("/served")) e.respondWith(new Response("${version}")) }`),
  );
  await controlled;
  return served();
}

const served = async () => (await fetch('/served')).text();

const child = (origin, run) => `${origin}/child.html?${new URLSearchParams({ run })}`;

function frame(origin, run = '"ran"') {
  document.body.append(Object.assign(document.createElement('iframe'), { src: child(origin, run) }));
  return message(window);
}

function popUp(origin) {
  const opened = open(child(origin, '"ran"'));
  return message(window).finally(() => opened.close());
}

/** Resolves with what the page stores. */
async function prerender(url) {
  const text = JSON.stringify({ prerender: [{ urls: [url] }] });
  document.body.append(Object.assign(document.createElement('script'), { type: 'speculationrules', text }));
  return (await next(window, 'storage')).newValue;
}
