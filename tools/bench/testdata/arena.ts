declare const kit: any;

class Shop extends kit.Component {
  gold = 100;

  onBuy() {
    this.buy(1);
  }

  buy(price: number) {
    const before = this.gold;
    this.gold = before - price; // @pay
    this.label.string = String(this.gold);
    return before;
  }

  count(depth: number): number {
    if (depth > 0) return this.count(depth - 1) + 1;
    const item = { name: 'sword', price: 30 };
    let sum = 0;
    for (let i = 0; i < 1e9 && !kit.enough; i++) {
      kit.sum = sum += item.price; // @count
      kit.item = item;
    }
    return sum;
  }
}
kit.register('Shop', Shop);

class Enemy extends kit.Component {
  hp = 10;
  update(dt: number) {
    this.hp += dt > 99 ? 1 : 0; // @update
  }
}
kit.register('Enemy', Enemy);

kit.scene('Arena', (canvas: any) => {
  const { nodes, buttons, enemies, deep } = kit.shape;
  const shop = kit.node(canvas, 'Mgr', { parts: [Shop] }).getComponent(Shop);
  shop.label = kit.node(canvas, 'Gold', { y: 300, label: '100' }).getComponent(kit.cc.Label);
  kit.button(canvas, 'Buy', { x: -400, y: 300 }, shop, 'onBuy');
  const field = kit.node(canvas, 'Field');
  let parent = field;
  for (let i = 0; i < nodes; i++) {
    const at = { x: ((i * 23) % 920) - 460, y: ((i * 7) % 540) - 290, w: 20, h: 20 };
    const node =
      i < buttons
        ? kit.button(parent, 'Cell', at, shop, 'onBuy')
        : kit.node(parent, 'Cell', { parts: i < enemies ? [Enemy] : [] });
    parent = deep && i % 100 !== 99 ? node : field;
  }
});
