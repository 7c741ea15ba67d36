// Uses each way in which time, chance or the browser's work gets into a page. It notes what came, when, and a random number.
window.results = {};
window.story = [];
const blobURL = (text, type) => URL.createObjectURL(new Blob([text], { type }));
const once = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
const append = (tag, fields) => document.head.appendChild(Object.assign(document.createElement(tag), fields));
const bytes = async (url) => (await fetch(url)).arrayBuffer();

function wave(seconds) {
  const size = 8000 * seconds;
  const file = new DataView(new ArrayBuffer(44 + size));
  [...'RIFF....WAVEfmt ....................data'].forEach((letter, i) => {
    file.setUint8(i, letter.charCodeAt(0));
  });
  const words = { 4: 36 + size, 16: 16, 20: 0x10001, 24: 8000, 28: 8000, 32: 0x80001, 40: size };
  for (const at in words) file.setUint32(at, words[at], true);
  return file.buffer;
}

function xhr(url, then) {
  const request = new XMLHttpRequest();
  const heard = [];
  for (const type of ['readystatechange', 'load', 'error', 'abort'])
    request.addEventListener(type, () => heard.push(type === 'readystatechange' ? request.readyState : type));
  request.open('GET', url);
  request.send();
  const ended = once(request, 'loadend').then(() => [[...new Set(heard)], request.status, request.responseText.length]);
  then?.(request);
  return ended;
}

function ask(worker, question) {
  worker.postMessage(question);
  return once(worker, 'message').then(({ data }) => {
    story.push(data.note);
    return data.answer;
  });
}

function frame(src) {
  const { contentWindow } = document.body.appendChild(Object.assign(document.createElement('iframe'), { src }));
  // A blank frame that has been touched keeps its window.
  if (src.endsWith('touched')) contentWindow.isTouched = true;
  return new Promise((resolve) =>
    addEventListener('message', ({ data, source }) => {
      if (data.from !== src) return;
      story.push(data.note);
      if (data.answer) resolve(data.answer);
      else source.postMessage(20, '*');
    }),
  );
}

const sources = {
  load: () => once(window, 'load').then(() => document.readyState),
  timeout: () => new Promise((resolve) => setTimeout(resolve, 30, 'with its argument')),
  cleared: () =>
    new Promise((resolve) => clearTimeout(setTimeout(resolve, 5, 'wrong')) ?? setTimeout(resolve, 20, 'right')),
  interval: () =>
    new Promise((resolve) => {
      let count = 0;
      const id = setInterval(() => ++count === 5 && resolve(clearInterval(id) ?? count), 7);
    }),
  frame: () => new Promise((resolve) => requestAnimationFrame((time) => resolve(time <= performance.now()))),
  idle: () =>
    new Promise((resolve) =>
      requestIdleCallback((deadline) => resolve(deadline.timeRemaining() >= 0), { timeout: 99 }),
    ),
  abortSignal: () => once(AbortSignal.timeout(25), 'abort').then(({ type }) => type),
  busyWait: async () => {
    const end = Date.now() + 3;
    while (Date.now() < end);
    return new Date() instanceof Date && new Date(5).getTime();
  },
  crypto: async () => {
    story.push(crypto.randomUUID(), crypto.getRandomValues(new Uint32Array(2)).join(), new Date().toString());
    return new Uint8Array(await crypto.subtle.digest('SHA-1', new Uint8Array(1)))[0];
  },
  xhr: () => xhr('data.json'),
  xhrMissing: () => xhr('missing'),
  xhrAborted: () => xhr('data.json?aborted', (request) => request.abort()),
  fetch: async () => (await fetch('data.json?fetch')).json(),
  fetchRefused: () => fetch('http://127.0.0.1:1/').catch((error) => error.name),
  image: () => once(Object.assign(new Image(), { src: 'dot.svg' }), 'load').then(() => 'loaded'),
  imageMissing: () => once(Object.assign(new Image(), { src: 'missing.png' }), 'error').then(() => 'failed'),
  bitmap: async () => (await createImageBitmap(new ImageData(3, 2))).width,
  canvasBlob: () => new Promise((resolve) => document.createElement('canvas').toBlob((blob) => resolve(blob.type))),
  font: () => new FontFace('x', 'url(missing.woff)').load().catch((error) => error.name),
  style: () => once(append('link', { rel: 'stylesheet', href: 'style.css' }), 'load').then(() => 'loaded'),
  scripts: async () => {
    await Promise.all([1, 2, 3, 4].map((n) => once(append('script', { src: `script.js?${n}` }), 'load')));
    return [...ran].sort();
  },
  scriptMissing: () => once(append('script', { src: 'missing.js' }), 'error').then(() => 'failed'),
  scriptBlob: () =>
    once(append('script', { src: blobURL('window.made = 7', 'text/javascript') }), 'load').then(() => made),
  imports: async () =>
    (await Promise.all([1, 2, 3].map((n) => import(`./module.js?${n}`)))).map((module) => module.value),
  importLater: async () => {
    await new Promise((resolve) => setTimeout(resolve, 400));
    return (await import('./module.js?later')).value;
  },
  importPreloaded: async () => {
    await new Promise((resolve) => setTimeout(resolve, 100));
    append('link', { rel: 'modulepreload', href: 'module.js?preloaded' });
    return (await import('./module.js?preloaded')).value;
  },
  scriptModule: () => once(append('script', { type: 'module', src: 'module.js?element' }), 'load').then(() => 'loaded'),
  importMissing: () => import('./missing.mjs').catch((error) => error.name),
  wasm: async () => Object.keys(await WebAssembly.instantiate(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))).sort(),
  fileReader: () => {
    const reader = new FileReader();
    reader.readAsText(new Blob(['read']));
    return once(reader, 'load').then(() => reader.result);
  },
  database: async () => {
    const opening = indexedDB.open('game');
    opening.onupgradeneeded = () => opening.result.createObjectStore('saves').put('stored', 1);
    await once(opening, 'success');
    const read = opening.result.transaction('saves').objectStore('saves').get(1);
    return once(read, 'success').then(() => read.result);
  },
  channel: () => {
    const { port1, port2 } = new MessageChannel();
    port2.postMessage('early');
    return new Promise((resolve) => {
      port1.onmessage = ({ data }) => resolve(data);
    });
  },
  ownMessage: () =>
    new Promise((resolve) => {
      addEventListener('message', ({ data, source }) => data === 'own' && resolve(source === window));
      postMessage('own', '*');
    }),
  workers: () => Promise.all([1, 2].map((n) => ask(new Worker('worker.js'), n))),
  workerMissing: () => once(new Worker('missing-worker.js'), 'error').then(() => 'failed'),
  sameOriginFrame: () => frame(`${location.origin}/frame.html`),
  touchedFrame: () => frame(`${location.origin}/frame.html?touched`),
  crossOriginFrame: () => frame(`${location.origin.replace('127.0.0.1', 'localhost')}/frame.html`),
  resize: () =>
    new Promise((resolve) => {
      const box = document.body.appendChild(document.createElement('div'));
      box.style.cssText = 'width:10px;height:10px';
      new ResizeObserver(([{ contentRect }]) => {
        if (contentRect.width === 10) setTimeout(() => box.style.setProperty('width', '20px'), 50);
        else resolve(contentRect.width);
      }).observe(box);
    }),
  audio: async () => {
    const context = new AudioContext();
    const source = Object.assign(context.createBufferSource(), { buffer: await context.decodeAudioData(wave(0.25)) });
    await context.resume();
    source.connect(context.destination);
    const began = context.currentTime;
    source.start();
    await once(source, 'ended');
    story.push(`audio ${context.currentTime}`);
    return context.currentTime - began > 0.2;
  },
  media: async () => {
    const audio = new Audio(blobURL(wave(0.5), 'audio/wav'));
    await once(audio, 'canplaythrough');
    await audio.play();
    await once(audio, 'ended');
    return [audio.currentTime, audio.paused, audio.ended];
  },
  bytes: async () => (await bytes('dot.svg?bytes')).byteLength,
};

window.done = Promise.all(
  Object.entries(sources).map(async ([name, use]) => {
    results[name] = await use().catch(String);
    story.push(`${name} ${performance.now()} ${Math.random()}`);
  }),
).then(() => {
  window.isDone = true;
});
