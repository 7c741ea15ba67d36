// The seeded source of a document, which keeps step with the client and with the tab's other documents.
import type { Clock, Time } from './api';
import { answer, ask } from './client';
import { Demands } from './demands';
import { drawing, show } from './drawing';
import { awaitsFrame } from './elements';
import { Load } from './load';
import { listen, original } from './replace';
import { scheduler, type Turns } from './scheduler';
import { runImport } from './scripts';
import type { Seeded } from './seeded';
import { placeOf, sendMark, takeMessages } from './windows';

/** A sync costs a round trip. An import waits for the next, which comes at once while the game is loading things. */
const FRAMES_PER_SYNC = 16;
const FOLLOWING = 'following';
const IDLE_TICK_MS = 20;
const { setTimeout } = globalThis;

export class DocumentClock implements Clock {
  private readonly demands: Demands;
  private readonly load = new Load();
  private expectsInput = false;
  /** The frames that the other documents are yet to run. */
  private ahead = 0;
  /** The marks that the frames of the next demand wait for. */
  private marks: number[] = [];

  constructor(
    private readonly source: Seeded,
    private readonly isWatched: boolean,
  ) {
    this.demands = new Demands(source);
    drawing.isOn = isWatched;
    listen(window, ['pointerdown', 'keydown', 'wheel'], ({ isTrusted }) => {
      if (isWatched && isTrusted && !this.expectsInput) scheduler.report('what a person has done in the window');
    });
  }

  /** The load ends with the first frame, in which a scene that is there already starts. */
  *turns(): Turns {
    this.source.hasNews = yield* this.load.run(() => this.sync());
    if (this.source.hasNews) yield* this.frame();
    yield* this.demands.serve(() => this.frame());
  }

  private *frame(): Turns {
    if (this.marks.length > 0) yield* takeMessages(this.marks.splice(0));
    if (this.source.hasNews || scheduler.frame % FRAMES_PER_SYNC === 0) this.source.hasNews = yield* this.sync();
    drawing.isOn = this.isWatched && !this.demands.isRushing;
    if (drawing.isOn) drawing.isStale = false;
    if (!this.demands.has(FOLLOWING) && scheduler.frame > 0) this.ahead++;
    yield* this.source.frame();
  }

  /** It reports whether a module has run. */
  private *sync(): Turns<boolean> {
    const frames = awaitsFrame() ? 0 : this.ahead; // it is a matter of luck which document that frame has now
    this.ahead -= frames;
    const { imports, marks, isPaced } = yield* ask('sync', { frames, place: placeOf(window) });
    this.demands.isPaced = isPaced;
    if (frames > 0) yield* takeMessages(marks);
    for (const request of imports) yield* runImport(request);
    return imports.length > 0;
  }

  now = (): number => scheduler.now;
  time = (): Time => this.source.time();
  run: Clock['run'] = (demand) => this.demands.add(demand);
  cancel = (id: string): void => this.demands.cancel(id);
  hold: Clock['hold'] = (ms, ended) => this.demands.hold(ms, ended);
  release = (): void => this.demands.release();
  show = show;
  original = original;

  expectInput(): () => void {
    this.expectsInput = true;
    return () => {
      this.expectsInput = false;
    };
  }

  // The rest is for the client alone.

  answer = answer;
  sendMark = sendMark;

  pace(isPaced: boolean): void {
    this.demands.isPaced = isPaced;
    scheduler.wake();
  }

  /** Runs the frames that another document has run. */
  async follow({ frames, marks, mark }: { frames: number; marks: number[]; mark: number }): Promise<Time> {
    this.marks.push(...marks);
    const time = await this.demands.add({ frames, id: FOLLOWING, isUrgent: true });
    sendMark(mark);
    return time;
  }

  /** Resolves when the page has been free to run for a moment, which it is not at a breakpoint. */
  async idle(): Promise<Time> {
    for (let i = 0; i < 4; i++) await new Promise((resolve) => setTimeout(resolve, IDLE_TICK_MS));
    return this.time();
  }
}
