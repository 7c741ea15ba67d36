// Web Audio in game time. The sound still plays in real time, and nothing that the game can see depends on it.
import { inTurn } from './promises';
import { type Fn, fire, onConstruct, replaceGetter, replaceMethod, withhold } from './replace';
import { LOCAL, scheduler } from './scheduler';
import type { Timer } from './timers';

/** A context's state and clock. */
class Transport {
  state: AudioContextState = 'running';
  private since = scheduler.now;
  private before = 0;

  get seconds(): number {
    return this.before + (this.state === 'running' ? (scheduler.now - this.since) / 1000 : 0);
  }

  change(state: AudioContextState): void {
    [this.before, this.since, this.state] = [this.seconds, scheduler.now, state];
  }
}

const transports = new WeakMap<BaseAudioContext, Transport>();
const realTime = Object.getOwnPropertyDescriptor(BaseAudioContext?.prototype ?? {}, 'currentTime')?.get as Fn;

/** Turns a time of the game's audio clock into one of the browser's. */
function toReal(context: BaseAudioContext, when = 0): number {
  const transport = transports.get(context);
  return transport && when > 0 ? realTime.call(context) + Math.max(0, when - transport.seconds) : when;
}

const ignore = () => {};

function controlContexts(): void {
  onConstruct<AudioContext>('AudioContext', (context) => {
    transports.set(context, new Transport());
    withhold(context, ['statechange'], ignore);
  });
  for (const [key, field] of [['state', 'state'] as const, ['currentTime', 'seconds'] as const])
    replaceGetter(
      BaseAudioContext.prototype,
      key,
      (get) =>
        function () {
          return transports.get(this)?.[field] ?? get.call(this);
        },
    );
  for (const [key, state] of Object.entries({ resume: 'running', suspend: 'suspended', close: 'closed' } as const))
    replaceMethod(
      AudioContext.prototype,
      key,
      (change) =>
        async function () {
          change.call(this).catch(ignore); // with no sound card, it may never end
          await new Promise<void>((resolve) => scheduler.soon(resolve));
          const transport = transports.get(this);
          if (!transport || [state, 'closed'].includes(transport.state)) return;
          transport.change(state);
          scheduler.soon(() => fire(this, new Event('statechange')));
        },
    );
  replaceMethod(
    BaseAudioContext.prototype,
    'decodeAudioData',
    (decode) =>
      function (data, decoded, failed) {
        const result = inTurn('decodeAudioData', LOCAL, decode.call(this, data));
        if (decoded || failed) result.then(decoded, failed);
        return result;
      },
  );
}

function controlSources(): void {
  const endings = new WeakMap<AudioScheduledSourceNode, Timer>();
  const adopt = (source: AudioScheduledSourceNode) =>
    withhold(source, ['ended'], ignore, () => transports.has(source.context));
  function endAt(source: AudioScheduledSourceNode, when: number, lasting: number): void {
    const transport = transports.get(source.context);
    const due = scheduler.now + 1000 * (Math.max(0, when - (transport?.seconds ?? 0)) + lasting);
    const earlier = endings.get(source);
    if (!transport || !Number.isFinite(due) || (earlier && earlier.due <= due)) return;
    scheduler.timers.remove(earlier);
    endings.set(
      source,
      scheduler.timers.add(due, () => fire(source, new Event('ended'))),
    );
  }
  for (const name of ['BufferSource', 'Oscillator', 'ConstantSource']) {
    onConstruct(`${name === 'BufferSource' ? 'Audio' : ''}${name}Node`, adopt);
    replaceMethod(
      BaseAudioContext.prototype,
      `create${name}`,
      (create) =>
        function () {
          const source = create.call(this);
          adopt(source);
          return source;
        },
    );
  }
  for (const { prototype } of [AudioScheduledSourceNode, AudioBufferSourceNode])
    replaceMethod<AudioScheduledSourceNode>(
      prototype,
      'start',
      (start) =>
        function (when = 0, ...part) {
          start.call(this, toReal(this.context, when), ...part);
          if (!(this instanceof AudioBufferSourceNode)) return;
          const [offset = 0, duration = Number.POSITIVE_INFINITY] = part;
          const left = this.loop ? duration : Math.min(duration, (this.buffer?.duration ?? 0) - offset);
          endAt(this, when, Math.max(0, left) / this.playbackRate.value);
        },
    );
  replaceMethod(
    AudioScheduledSourceNode.prototype,
    'stop',
    (stop) =>
      function (when = 0) {
        stop.call(this, toReal(this.context, when));
        endAt(this, when, 0);
      },
  );
}

export function controlAudio(): void {
  controlContexts();
  controlSources();
}
