// What the browser does in the background, and tells of with a promise or a callback.
import { type Bag, type Fn, globals, replaceGetter, replaceMethod } from './replace';
import { addressOf, FILE, type Kind, LOCAL, REQUEST, scheduler } from './scheduler';

const { then } = Promise.prototype;

/** A promise that settles as the browser's does, in a turn. */
export function inTurn<T>(what: string, kind: Kind, real: Promise<T>): Promise<T> {
  const completion = scheduler.expect(what, kind);
  return new Promise((resolve, reject) =>
    then.call(
      real,
      (value) => completion.arrive(() => resolve(value)),
      (error) => completion.arrive(() => reject(error)),
    ),
  );
}

const BODY = 'arrayBuffer blob bytes formData json text';
const PROMISING: [holder: string, methods: string, kind: Kind][] = [
  ['self', 'createImageBitmap', LOCAL],
  ['Blob.prototype', BODY, LOCAL],
  ['Request.prototype', BODY, LOCAL],
  ['Response.prototype', BODY, { ...REQUEST, isRemote: false }],
  ['ReadableStreamDefaultReader.prototype', 'read', { ...REQUEST, isRemote: false }],
  ['HTMLImageElement.prototype', 'decode', FILE],
  ['OffscreenCanvas.prototype', 'convertToBlob', LOCAL],
  ['FontFace.prototype', 'load', FILE],
  ['document.fonts', 'load', FILE],
  ['WebAssembly', 'compile instantiate compileStreaming instantiateStreaming', LOCAL],
  ['OfflineAudioContext.prototype', 'startRendering', LOCAL],
  ['Worklet.prototype', 'addModule', FILE],
  ['SubtleCrypto.prototype', 'decrypt deriveBits deriveKey digest encrypt exportKey importKey sign verify', LOCAL],
  ['CacheStorage.prototype', 'delete has keys match open', LOCAL],
  ['Cache.prototype', 'add addAll delete keys match matchAll put', FILE],
  ['StorageManager.prototype', 'estimate persist persisted', LOCAL],
  ['IDBFactory.prototype', 'databases', LOCAL],
  ['Permissions.prototype', 'query', LOCAL],
  ['Clipboard.prototype', 'readText writeText', LOCAL],
  ['navigator', 'getBattery', LOCAL],
  ['NavigatorUAData.prototype', 'getHighEntropyValues', LOCAL],
  ['GPU.prototype', 'requestAdapter', LOCAL],
  ['GPUAdapter.prototype', 'requestDevice', LOCAL],
];

/** Their results cannot be repeated, or come when they like. */
const UNCONTROLLED: [holder: string, methods: string, what: string][] = [
  ['SubtleCrypto.prototype', 'generateKey', 'a key from crypto.subtle'],
  ['ServiceWorkerContainer.prototype', 'register', 'a service worker'],
  ['RTCPeerConnection.prototype', 'setLocalDescription', 'a WebRTC connection'],
  ['Geolocation.prototype', 'getCurrentPosition watchPosition', 'the position of the device'],
  ['LockManager.prototype', 'request', 'a web lock'],
  ['Element.prototype', 'animate', 'an animation of the page'],
  ['Response.prototype', 'body', 'a response that is read as a stream'],
];

const resolvePath = (path: string) =>
  path.split('.').reduce<Bag | undefined>((owner, key) => owner?.[key] as Bag | undefined, globals);

export function controlPromises(): void {
  for (const [path, methods, kind] of PROMISING)
    for (const key of methods.split(' '))
      replaceMethod(
        resolvePath(path),
        key,
        (ask) =>
          function (...args) {
            const what = this instanceof Response ? `the body of ${addressOf(this.url)}` : `a call of ${key}`;
            return inTurn(what, kind, ask.apply(this, args));
          },
      );
  for (const [path, methods, what] of UNCONTROLLED) {
    const reporting = (use: Fn): Fn =>
      function (...args) {
        scheduler.report(what);
        return use.apply(this, args);
      };
    for (const key of methods.split(' ')) {
      replaceMethod(resolvePath(path), key, reporting);
      replaceGetter(resolvePath(path), key, reporting);
    }
  }
  replaceGetter(
    resolvePath('document.fonts'),
    'ready',
    (ready) =>
      function () {
        return inTurn('the fonts of the page', FILE, ready.call(this));
      },
  );
  replaceMethod(
    HTMLCanvasElement?.prototype,
    'toBlob',
    (encode) =>
      function (done: BlobCallback, ...args) {
        encode.call(this, (blob: Blob | null) => completion.arrive(() => done(blob)), ...args);
        const completion = scheduler.expect('canvas.toBlob', LOCAL);
      },
  );
}
