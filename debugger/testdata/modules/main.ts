import { Log, Storage } from './audit';
import config, { Kind, priceOf, TAX, Wallet } from './prices';
import { damage, hit, streak, tally, win } from './rules';
import Stock, { restock, Log as StockLog, sold } from './stock';

declare const PIXI: any;

class Shop {
  sales = 0;
  view = new PIXI.Container({ label: 'Shop', eventMode: 'static' });
  constructor() {
    this.view.addChild(new PIXI.Graphics().rect(0, 0, 100, 60).fill(0xff0000));
    this.view.owner = this;
    this.view.on('pointertap', () => this.buy(this.sales < 0 ? Kind.Sword : Kind.Potion));
  }
  buy(kind: Kind): void {
    this.sales++; // @buy
    const total = priceOf(kind) + TAX;
    Wallet.shared.pay(total);
    Stock.take();
    Log.add(config.currency);
  }
}

Log.add('boot');
(window as any).sdk = {
  report(event: string) {
    return event.length; // @report
  },
  truth: () => [Wallet.shared.gold, sold, StockLog.lines.length, Storage.grow(), restock(sold), restock(-sold)],
  fight: (times: number) => [hit(times), damage(20)],
  win: (isFair: boolean) => win(isFair),
  tally: () => [...tally(), streak],
  save: () => Wallet.shared.save('a'),
  // biome-ignore format: the CommonJS bundler reads double quotes
  load: () => import("./lazy.ts").then(() => 0),
};

const app = new PIXI.Application();
app.init({ width: 300, height: 200, autoStart: false }).then(() => {
  document.body.append(app.canvas);
  app.stage.addChild(new Shop().view);
  app.ticker.maxFPS = 5;
  app.start();
  (window as any).game = true;
});
