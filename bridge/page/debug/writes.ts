// break_on_change on a module's variable. V8's conditions around its writes hand the value in.
import { assignments } from '../core/variables';

export interface NearWrite {
  id: number;
  script: string;
  /** The offsets of the function, and of the write that is about to run there or else 0. */
  fn: number;
  write: number;
  /** A write may have just run. */
  follows: boolean;
}

export class Writes {
  private value: unknown;
  /** How many assignments we had made ourselves when the value was read. */
  private readAt = -1;
  /** The last write that each function has come to. A call in its statement may have run others since. */
  private readonly latest = new Map<number, number>();

  /** The change since the last place, if there is one. */
  pass({ fn, write, follows }: NearWrite, to: unknown): { from: unknown; write: number } | undefined {
    const [from, writer, isKnown] = [this.value, this.latest.get(fn), this.readAt === assignments()];
    [this.value, this.readAt] = [to, assignments()];
    if (write) this.latest.set(fn, write);
    return follows && isKnown && writer && !Object.is(from, to) ? { from, write: writer } : undefined;
  }
}
