export const TAX = 3;
export enum Kind {
  Potion,
  Sword,
}
export function priceOf(kind: Kind): number {
  return kind === Kind.Potion ? 10 : 50;
}
export class Wallet {
  static readonly shared = new Wallet();
  #pin = 1234;
  gold = 100;
  pay(amount: number): void {
    this.gold -= amount + this.#pin * 0;
  }
}
export default { currency: 'gold' };
