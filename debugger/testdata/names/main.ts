import config, { DOUBLE_TAX, Kind, open, priceOf, TAX, opened as visits, Wallet } from './prices';
import * as rules from './rules';

declare const window: any;

interface Receipt<T> {
  total?: T;
}

enum Mood {
  Calm = 'calm',
  Busy = 'busy',
}

const BONUS = 4;
const ledger: Receipt<number>[] = [];

class Shop {
  static #count = 7;
  #sales = 0;
  #stock = { left: 5 };
  mood: Mood = Mood.Calm;

  buy(kind: Kind, note?: string): void {
    open();
    const total = priceOf(kind) + TAX;
    Wallet.shared.pay(total); // @pay
    this.#sales++;
    this.#stock.left -= this.#double(Shop.#count++);
    ledger.push({ total: rules.clamp(total + BONUS + DOUBLE_TAX + visits) });
    window.said = [config.currency, note, ledger, this.#double(total)];
    [1].forEach((each) => {
      window.said.push(each + this.#sales); // @arrow
    });
  }

  #double(amount: number): number {
    return amount * 2 + this.#sales;
  }

  swap(e: number, t: number, _unused: number, hidden: number): void {
    window.said = [e, t, hidden]; // @swap
  }

  plain(first: number, second: number): void {
    window.said = [first, second]; // @plain
  }
}

window.shop = new Shop();
window.game = { buy: () => window.shop.buy(Kind.Potion, 'hello') };
