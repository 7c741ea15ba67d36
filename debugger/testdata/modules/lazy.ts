// biome-ignore-all lint/complexity/noStaticOnlyClass: games write their managers so
(window as any).lazyHasRun = true;

export class Chest {
  static state = { coins: 7 };
  static open(): number {
    return Chest.state.coins--; // @open
  }
}
(window as any).openChest = () => Chest.open();
