// The page's half of eval. The user's code is rewritten to call these methods (bridge/eval.go).
import { answer, encodeFailure } from './answer';
import type { Bag, Engine } from './engine';
import { GameError } from './failure';
import { quietly } from './quiet';
import { later, settled } from './time';
import { isPromise, valueResult } from './values';

/** The code after an await runs within this many microtasks of the promise that it waited for. */
const MICROTASKS = 16;
/** A client that was killed cannot end its evaluation. */
const FORGOTTEN_MS = 600_000;

export class Evaluation {
  private microtasksLeft = 0;
  private abandoned = false;
  private pending: Promise<unknown> | undefined;
  private readonly timer = later(() => this.close(), FORGOTTEN_MS);

  constructor(
    private readonly args: { name: string; stopped?: boolean },
    private readonly detect: () => Engine | null,
    private readonly send: (message: string) => void,
    private readonly closed: () => void,
  ) {
    Object.defineProperty(document, args.name, { value: this, configurable: true });
  }

  /** Says that the user's code has the thread, until it has stayed away for some microtasks. */
  enter(): void {
    const wasRunning = this.microtasksLeft > 0;
    this.microtasksLeft = MICROTASKS;
    if (!wasRunning) void this.reportRunning();
  }

  private async reportRunning(): Promise<void> {
    this.send(`${this.args.name} running`);
    while (this.microtasksLeft > 0) {
      await undefined;
      this.microtasksLeft--;
    }
    this.send(`${this.args.name} waiting`);
  }

  readonly awaited = async (value: unknown): Promise<unknown> => {
    try {
      return await settled(value, () => this.abandoned);
    } finally {
      if (this.abandoned) await new Promise(() => {});
      this.enter();
    }
  };

  /** The answer, unless it has to be waited for. */
  returned(value: unknown): string | undefined {
    if (this.args.stopped || !isPromise(value)) return this.args.name + answer(() => this.result(value));
    this.pending = value;
    // Else the browser reports a rejection, with all of its text, before `finish` is called.
    value.then(undefined, () => {});
    return undefined;
  }

  threw(error: unknown): string {
    return this.args.name + encodeFailure(new GameError(error));
  }

  /** For code whose value is a promise, or could not be captured. */
  finish(completion: unknown) {
    const value = this.pending ?? completion;
    if (this.args.stopped || !isPromise(value)) return this.result(value);
    return (async () => {
      let outcome: unknown;
      try {
        outcome = await this.awaited(value);
      } catch (error) {
        throw new GameError(error);
      }
      return this.result(outcome);
    })();
  }

  private result(value: unknown) {
    const result = quietly(() => valueResult(this.detect(), value));
    this.close();
    return result;
  }

  /** Keeps the code from going on after its present await. Code that has the thread while we are asked is in a pause. */
  abandon(failed: boolean): boolean {
    if (!failed && this.microtasksLeft > 0) return false;
    this.abandoned = true;
    this.close();
    return true;
  }

  private close(): void {
    clearTimeout(this.timer);
    delete (document as unknown as Bag)[this.args.name];
    this.closed();
  }
}
