import config, { Kind, priceOf, TAX, Wallet } from './prices';
import { show } from './show';

declare const PIXI: any;
class Shop extends PIXI.Container {
  #sales = 0;
  constructor() {
    super({ label: 'Shop', eventMode: 'static' });
    this.addChild(new PIXI.Graphics().rect(0, 0, 100, 60).fill(0xff0000));
    this.on('pointertap', () => this.buy(Kind.Potion));
  }
  buy(kind: Kind): void {
    const total = priceOf(kind) + TAX;
    Wallet.shared.pay(total); // @pay
    this.#sales++;
    console.log(config.currency, this.#sales);
  }
}
(async () => {
  const app = new PIXI.Application();
  await app.init({ width: 300, height: 200 });
  app.ticker.maxFPS = 10;
  document.body.append(app.canvas);
  app.stage.addChild(new Shop());
})();
Object.assign(window, { show });
