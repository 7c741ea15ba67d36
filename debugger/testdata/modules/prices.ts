export const TAX = 3;
export enum Kind {
  Potion,
  Sword,
}
export function priceOf(kind: Kind): number {
  return kind === Kind.Potion ? 10 : 50; // @priceOf
}
export class Wallet {
  static readonly shared = new Wallet();
  gold = 100;
  pay(amount: number): void {
    this.gold -= amount; // @pay
  }
  async save(slot: string): Promise<{ slot: string }> {
    console.debug('saving', slot); // @save
    await Promise.resolve();
    return { slot };
  }
}
export default { currency: 'gold' };
