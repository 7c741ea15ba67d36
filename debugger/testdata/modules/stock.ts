// biome-ignore-all lint/complexity/noStaticOnlyClass: games write their managers so
export let sold = 0;
const shelf: Record<string, number> = { potions: 5 };

export const restock = (count: number): number => {
  shelf.potions += count; // @restock
  return shelf.potions;
};

export default class Stock {
  static take(): void {
    shelf.potions--; // @take
    sold++;
  }
}

export class Log {
  static lines: string[] = ['stock'];
}
