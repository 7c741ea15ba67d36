// A Cocos game of timers, tweens, loads and chance.
const { cc, node, button } = kit;

class Meadow extends kit.Component {
  constructor() {
    super();
    this.frames = 0;
    this.longest = 0;
    this.planted = 0;
    this.isRipe = false;
  }
  update(dt) {
    this.frames++;
    this.longest = Math.max(this.longest, dt);
    if (Math.random() < 0.02) this.sprout();
  }
  sprout() {
    const weed = node(this.node, `Weed${Math.floor(Math.random() * 1e6)}`, { x: Math.random() * 400, y: -250 });
    cc.tween(weed)
      .delay(Math.random())
      .call(() => weed.destroy())
      .start();
  }
  plant() {
    this.planted++; // @plant
    fetch('assets/game/index.js').then(() => setTimeout(() => this.flower(), 100 + 400 * Math.random()));
  }
  flower() {
    cc.find('Canvas/Count').getComponent(cc.Label).string = `${this.planted} at ${Date.now() % 1e5}`;
    setTimeout(() => this.wilt(), 600);
  }
  wilt() {
    cc.find('Canvas/Count').getComponent(cc.Label).string = 'wilted';
  }
  async ripen() {
    await new Promise((resolve) => setTimeout(resolve, 90_000)); // @await
    this.isRipe = true; // @ripe
  }
}
kit.register('Meadow', Meadow);

kit.scene('Meadow', (canvas) => {
  const meadow = node(canvas, 'Field', { parts: [Meadow] }).getComponent(Meadow);
  button(canvas, 'Plant', { x: -200, w: 300, h: 300 }, meadow, 'plant');
  node(canvas, 'Count', { x: 200, y: 200, label: 'none' });
});
