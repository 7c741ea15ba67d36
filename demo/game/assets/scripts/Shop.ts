import { _decorator, Component, Label, tween, Vec3 } from 'cc';

const { ccclass, property } = _decorator;

export interface Item {
  name: string;
  price: number;
  owned: number;
}

const SALE_PERCENT = 50;
const GIFT_GOLD = 25;

@ccclass('Shop')
export class Shop extends Component {
  @property
  gold = 100;

  @property(Label)
  goldLabel: Label | null = null;

  @property(Label)
  messageLabel: Label | null = null;

  items: Item[] = [
    { name: 'Sword', price: 30, owned: 0 },
    { name: 'Potion', price: 20, owned: 0 },
  ];

  selected = 'Sword';

  override start() {
    this.refresh('Welcome, traveller!');
  }

  onBuy() {
    this.selected = 'Sword';
    this.buy(30);
  }

  onSale() {
    this.selected = 'Potion';
    const potion = this.findItem(this.selected);
    const price = this.salePrice(potion, SALE_PERCENT);
    this.buy(price);
  }

  onGift() {
    this.gold += GIFT_GOLD;
    this.refresh(`A gift of ${GIFT_GOLD} gold!`);
  }

  buy(price: number): boolean {
    const item = this.findItem(this.selected);
    const before = this.gold;
    const after = before - price;
    if (after < 0) {
      this.refresh(`You need ${-after} more gold.`);
      return false;
    }
    this.gold = after;
    item.owned += 1;
    this.refresh(`Bought a ${item.name} for ${price} gold.`);
    return true;
  }

  sellAll() {
    let earned = 0;
    for (const item of this.items) {
      earned += item.owned * item.price;
      item.owned = 0;
    }
    this.gold += earned;
    this.refresh(earned > 0 ? `Sold everything for ${earned} gold.` : 'You have nothing to sell.');
  }

  salePrice(item: Item, percentOff: number): number {
    const fullPrice = item.price;
    const discount = percentOff / 100;
    const price = Math.round(fullPrice - discount);
    return price;
  }

  findItem(name: string): Item {
    const item = this.items.find((each) => each.name === name);
    if (!item) throw new Error(`The shop does not sell ${name}`);
    return item;
  }

  refresh(message: string) {
    if (this.messageLabel) this.messageLabel.string = message;
    if (!this.goldLabel || this.goldLabel.string === String(this.gold)) return;
    this.goldLabel.string = String(this.gold);
    tween(this.goldLabel.node)
      .to(0.08, { scale: new Vec3(1.3, 1.3, 1) })
      .to(0.12, { scale: new Vec3(1, 1, 1) })
      .start();
  }
}
