// What the clock offers the product's other code in the same document.

/** Where a game is in its time. */
export interface Time {
  frame: number;
  gameTime: number;
}

export interface Clock {
  /** Milliseconds of game time. */
  now(): number;
  time(): Time;
  /** Runs frames. An urgent run goes at full speed, and through a hold. `cancel` with its id ends it early. */
  run(demand: { frames: number; id?: string; isUrgent?: boolean }): Promise<Time>;
  cancel(id: string): void;
  /** Gives no more frames, until `release` or until as many have been asked for as would take `ms`. */
  hold(ms: number, ended: () => void): void;
  release(): void;
  /** Says that input is the client's, and not a person's, until the function that it returns is called. */
  expectInput(): () => void;
  /** Has `redraw` put the present frame on the screen, if it is not there yet or if `isChanged`. */
  show(redraw: () => void, isChanged: boolean): void;
  /** The browser's own version of something that the clock has replaced. Anything else comes back as it is. */
  original<T>(value: T): T;
}

export const CLOCK_NAME = 'copse-debug.clock';
