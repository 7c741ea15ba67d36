// Audio and video elements in game time.
import { fire, onConstruct, replaceGetter, replaceMethod, replaceSetter, withhold } from './replace';
import { addressOf, type Completion, REQUEST, scheduler, type Turn } from './scheduler';
import type { Timer } from './timers';

const LOADING = ['durationchange', 'loadedmetadata', 'loadeddata', 'canplay', 'canplaythrough', 'error'];
/** The browser's own are dropped. */
const PLAYING =
  'loadstart progress suspend stalled waiting emptied abort play playing pause timeupdate seeking seeked ended';
const TIME_UPDATE_MS = 250;

class Playback {
  loading: Completion | undefined;
  isPlaying = false;
  private readonly news = new Map<string, Turn>();
  private position = 0;
  private since = 0;
  private next: Timer | undefined;

  constructor(private readonly element: HTMLMediaElement) {
    withhold(element, PLAYING.split(' '), () => {});
    withhold(element, LOADING, (deliver, { type }) => this.take(type, deliver));
  }

  get seconds(): number {
    const { loop, duration, playbackRate } = this.element;
    const played = this.position + (this.next ? ((scheduler.now - this.since) * playbackRate) / 1000 : 0);
    return this.loading || !(duration > 0) ? this.position : loop ? played % duration : Math.min(played, duration);
  }

  get hasEnded(): boolean {
    return !this.loading && !this.element.loop && this.seconds >= this.element.duration;
  }

  load(): void {
    this.loading?.cancel();
    this.news.clear();
    this.loading = scheduler.expect(`the ${this.element.localName} ${addressOf(this.element.src)}`, REQUEST);
    this.go(this.element.autoplay, 0);
  }

  go(isPlaying: boolean, position = this.seconds): void {
    scheduler.timers.remove(this.next);
    [this.isPlaying, this.position, this.since, this.next] = [isPlaying, position, scheduler.now, undefined];
    const { duration, playbackRate, loop } = this.element;
    if (!isPlaying || this.loading || !(duration > 0)) return;
    const left = loop ? TIME_UPDATE_MS : Math.max(1, (1000 * (duration - position)) / playbackRate);
    this.next = scheduler.timers.add(scheduler.now + Math.min(left, TIME_UPDATE_MS), () => {
      this.go(!this.hasEnded);
      this.tell(this.isPlaying ? ['timeupdate'] : ['timeupdate', 'pause', 'ended']);
    });
  }

  tell(types: string[]): void {
    for (const type of types) scheduler.soon(() => fire(this.element, new Event(type)));
  }

  private take(type: string, deliver: Turn): void {
    if (!this.loading && type === 'error') scheduler.happen('an error of an audio or video element', deliver);
    this.news.set(type, deliver);
    if (type !== 'canplaythrough' && type !== 'error') return;
    this.loading?.arrive(() => {
      this.loading = undefined;
      this.go(this.isPlaying);
      for (const each of LOADING) this.news.get(each)?.();
    });
  }
}

const playbacks = new WeakMap<HTMLMediaElement, Playback>();

export function loadMedia(element: HTMLMediaElement): Playback {
  const playback = playbacks.get(element) ?? new Playback(element);
  playbacks.set(element, playback);
  element.preload = 'auto'; // else there would be no end of its load to wait for
  playback.load();
  return playback;
}

export function controlMedia(): void {
  const { prototype } = HTMLMediaElement;
  onConstruct<HTMLAudioElement>('Audio', (element, [url]) => url !== undefined && loadMedia(element));
  const onCall = (key: string, then: (element: HTMLMediaElement, result: unknown) => unknown) =>
    replaceMethod(
      prototype,
      key,
      (method) =>
        function () {
          return then(this, method.call(this));
        },
    );
  const hasSource = (element: HTMLMediaElement) => Boolean(element.src || element.querySelector('source'));
  onCall('load', (element) => void (hasSource(element) && loadMedia(element)));
  onCall('play', (element, real) => {
    const playback = playbacks.get(element);
    if (!playback) {
      scheduler.report(`the playing of an <${element.localName}> of the page`);
      return real;
    }
    (real as Promise<void>).catch(() => {});
    if (!playback.isPlaying) playback.tell(['play', 'playing']);
    playback.go(true, playback.hasEnded ? 0 : playback.seconds);
    return new Promise<void>((resolve) => scheduler.soon(resolve));
  });
  onCall('pause', (element) => {
    const playback = playbacks.get(element);
    if (playback?.isPlaying) playback.tell(['pause']);
    playback?.go(false);
  });
  const readings: Record<string, (playback: Playback) => unknown> = {
    currentTime: ({ seconds }) => seconds,
    ended: ({ hasEnded }) => hasEnded,
    paused: ({ isPlaying }) => !isPlaying,
    readyState: ({ loading }) => (loading ? 0 : 4),
  };
  for (const [key, read] of Object.entries(readings))
    replaceGetter(
      prototype,
      key,
      (get) =>
        function () {
          const playback = playbacks.get(this);
          return playback ? read(playback) : get.call(this);
        },
    );
  replaceSetter(
    prototype,
    'currentTime',
    (set) =>
      function (seconds) {
        set.call(this, seconds);
        const playback = playbacks.get(this);
        playback?.go(playback.isPlaying, Number(seconds));
        playback?.tell(['seeking', 'timeupdate', 'seeked']);
      },
  );
}
