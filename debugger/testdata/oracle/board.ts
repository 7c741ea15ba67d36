const WINNING = 16;

export class Tile {
  merged = false;

  constructor(public value: number) {}

  label(): string {
    if (this.value === 0) {
      return 'empty';
    }
    if (this.value >= WINNING) {
      return 'won';
    }
    return `tile ${this.value}`;
  }
}

export class Board {
  score = 0;
  private cells: (Tile | null)[] = [];
  private listeners: ((tile: Tile) => void)[] = [];
  private best?: Tile;

  constructor(
    size: number,
    private seed: number,
  ) {
    for (let i = 0; i < size; i++) {
      this.cells.push(null);
    }
  }

  onMerge(listener: (tile: Tile) => void): void {
    if (this.listeners.indexOf(listener) >= 0) {
      return;
    }
    this.listeners.push(listener);
  }

  isFull(): boolean {
    return this.cells.every((cell) => cell !== null);
  }

  private roll(sides = 2): number {
    this.seed = (this.seed * 75 + 74) % 65537;
    return this.seed % sides;
  }

  spawn(): void {
    const free = this.cells
      .map((cell, index) => (cell ? -1 : index))
      .filter((index) => index >= 0);
    if (free.length === 0) {
      return;
    }
    const index = free[this.roll(free.length)];
    const value = this.roll() === 0 ? 2 : 4;
    this.cells[index] = new Tile(value);
  }

  slide(direction: number): boolean {
    let moved = false;
    const { cells } = this;
    for (let i = 0; i < cells.length; i++) {
      const from = direction > 0 ? cells.length - 1 - i : i;
      const tile = cells[from];
      if (!tile) {
        continue;
      }
      const to = from + direction;
      if (to < 0 || to >= cells.length) {
        tile.merged = false;
        continue;
      }
      const other = cells[to];
      if (other === null) {
        cells[to] = tile;
        cells[from] = null;
        moved = true;
      } else if (other.value === tile.value) {
        this.merge(other);
        cells[from] = null;
        moved = true;
      } else {
        other.merged = false;
      }
    }
    return moved;
  }

  private merge(tile: Tile): void {
    tile.value *= 2;
    tile.merged = true;
    this.score += tile.value;
    if (!this.best || tile.value > this.best.value) {
      this.best = tile;
    }
    this.listeners.forEach((listener) => {
      listener(tile);
    });
    this.best?.label();
  }
}
