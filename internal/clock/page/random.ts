import { replaceGetter, replaceMethod } from './replace';

let [a, b, c, counter] = [0, 0, 0, 0];

/** Chris Doty-Humphrey's sfc32. What a seed gives must never change, since scripts rely on it. */
function next(): number {
  const result = (a + b + counter++) | 0;
  [a, b, c] = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + result) | 0];
  return result >>> 0;
}

/** Each `stream` of a seed has numbers of its own, for a frame or a worker. */
export function seedRandom(seed: number, stream: number): void {
  [a, b, c, counter] = [stream, seed | 0, (seed / 2 ** 32) | 0, 1];
  for (let i = 0; i < 15; i++) next();
}

export function controlRandom(): void {
  replaceMethod(Math, 'random', () => () => next() / 2 ** 32);
  replaceMethod(
    crypto,
    'getRandomValues',
    (fill) =>
      function (array: ArrayBufferView) {
        fill.call(this, array); // it refuses what is no array of integers
        const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
        for (let i = 0; i < bytes.length; i++) bytes[i] = next();
        return array;
      },
  );
  const digit = (place: string) => (place === 'x' ? next() & 15 : 8 | (next() & 3)).toString(16);
  replaceMethod(crypto, 'randomUUID', () => () => 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, digit));
  // Loaders size their pools by it, which decides what arrives in which frame.
  replaceGetter(navigator, 'hardwareConcurrency', () => () => 4);
}
