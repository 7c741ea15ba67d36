import { Board, Tile } from './board';
import { Inventory, loadLevel, show } from './flow';
import { runRandom } from './random';

const said: string[] = [];

function log(text: string): void {
  said.push(text);
}

function playBoard(seed: number): number {
  const board = new Board(4, seed);
  board.onMerge((tile) => {
    log(`merged ${tile.value}`);
  });
  let moves = 0;
  while (moves < 6 && !board.isFull()) {
    board.spawn();
    if (moves % 2 === 0) {
      board.slide(1);
    } else {
      board.slide(-1);
    }
    moves++;
  }
  return board.score;
}

function trade(inventory: Inventory): void {
  for (const name of ['potion', 'sword', 'relic', 'potion']) {
    try {
      inventory.buy(name, name.length % 3);
    } catch {
      log('refused');
      continue;
    } finally {
      inventory.visits++;
    }
    log(inventory.describe(name));
  }
  inventory.discount = 2;
  log(String(inventory.discount));
}

function playAll(): void {
  for (let state = -2; state < 3; state++) {
    show(state, log);
  }
  const scores = [1, 2].map(playBoard);
  log(scores.join());
  trade(new Inventory(40));
  log(new Tile(0).label());
  log(String(runRandom({ hp: 3, gold: 0, act: (n) => (n * 7 + 1) % 5 })));
}

(globalThis as any).game = {
  said,
  playAll,
  async run() {
    playAll();
    await loadLevel(1, log);
    await loadLevel(7, log);
    return said.join();
  },
};
