export interface Timer {
  due: number;
  /** Orders those that are due at the same time. */
  order: number;
  turn(): void;
}

/** Timers in game time, the next one last. */
export class Timers {
  private readonly sorted: Timer[] = [];
  private added = 0;

  get nextDue(): number {
    return this.sorted.at(-1)?.due ?? Number.POSITIVE_INFINITY;
  }

  add(due: number, turn: () => void): Timer {
    const timer = { due, order: this.added++, turn };
    this.sorted.splice(this.placeOf(timer), 0, timer);
    return timer;
  }

  remove(timer: Timer | undefined): void {
    const place = timer && this.placeOf(timer);
    if (place !== undefined && this.sorted[place] === timer) this.sorted.splice(place, 1);
  }

  takeNext(): Timer | undefined {
    return this.sorted.pop();
  }

  private placeOf({ due, order }: Timer): number {
    let [low, high] = [0, this.sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const other = this.sorted[middle] as Timer;
      if ((other.due - due || other.order - order) > 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
