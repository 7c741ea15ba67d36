export const TAX = 3;
export const DOUBLE_TAX = TAX * 2;
export let opened = 0;

export enum Kind {
  Potion,
  Sword,
}

export function priceOf(kind: Kind): number {
  return kind === Kind.Potion ? 10 : 50;
}

export function open(): void {
  opened += TAX; // @open
}

export class Wallet {
  static readonly shared = new Wallet();
  gold = 100;

  pay(amount: number): void {
    this.gold -= amount;
  }
}

export default { currency: 'gold' };
