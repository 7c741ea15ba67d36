// A PixiJS game with each way of wiring a button. Of itself it publishes only `log`, `ready` and `restart`.
import { Button, CheckBox, FancyButton, Input, RadioGroup, ScrollBox, Slider, Switcher } from '@pixi/ui';
import { Application, Container, Graphics, Rectangle, Sprite, Text, Texture } from 'pixi.js';

const log: unknown[] = [];
let app: Application;

const box = (width = 50, height = 20) => new Graphics().rect(0, 0, width, height).fill(0x3366aa);
const caption = (text: string) => new Text({ text, style: { fontSize: 10, fill: 0xffffff } });
const pad = (label?: string) => Object.assign(box(), { eventMode: 'static' }, label && { label });
// Older releases of @pixi/ui take no label among their options.
const labelled = <T extends Container>(label: string, node: T) => Object.assign(node, { label });
const frame = () => new Promise((resolve) => app.ticker.addOnce(resolve));

async function tween(ms: number, apply: (progress: number) => void) {
  for (let elapsed = 0; elapsed < ms; ) {
    await frame();
    elapsed += app.ticker.deltaMS;
    apply(Math.min(1, elapsed / ms));
  }
}

class Coin extends Container {
  worth = 1;

  collect() {
    log.push(['coin', this.worth]); // @collect
  }
}

class Shop extends Container {
  gold = 100;
  frames = 0;
  goldText = caption('100');
  buyButton = new FancyButton({ defaultView: box(), hoverView: box(), text: caption('Buy now') });
  spinner = box(8, 8);
  curtain = box(8, 8);
  panel = new Container({ visible: false, children: [caption('Wares')] });
  coins = [new Coin(), new Coin()];
  lastCoin = this.coins[1];
  hud = { view: new Container(), clock: caption('') };
  sound = new CheckBox({ text: 'Sound', style: { checked: box(20), unchecked: box(20), text: { fontSize: 10 } } });
  volume = new Slider({ bg: box(), fill: box(), slider: box(6), min: 0, max: 10 });
  nickname = new Input({ bg: box() });
  private slots = 0;

  constructor() {
    super({ label: 'Shop' });
    this.hud.view.addChild(this.hud.clock);
    this.put(this.goldText, this.buyButton, this.spinner, this.curtain, this.panel, ...this.coins, this.hud.view);
    this.put(this.sound, this.volume, this.nickname, caption('Time: 0'));
    this.put(new Sprite(new Texture({ source: Texture.WHITE.source, label: 'art/gem.png' })), box(), box());
    this.buyButton.onPress.connect(() => {
      this.buy(30); // @onPress
    });
    this.sound.onCheck.connect((checked) => log.push(['sound', checked]));
    this.volume.onChange.connect((value) => log.push(['volume', value]));
    this.nickname.onEnter.connect((text) => log.push(['nickname', text]));
    this.addPlainButtons();
    this.addWidgets();
    this.addOpeners();
    this.addAwkwardButtons();
  }

  put(...nodes: Container[]) {
    for (const node of nodes) {
      node.position.set((this.slots % 6) * 66, Math.floor(this.slots / 6) * 34);
      this.addChild(node);
      this.slots++;
    }
  }

  button(label: string, onTap: () => unknown) {
    const node = pad(label).on('pointertap', onTap);
    this.put(node);
    return node;
  }

  addPlainButtons() {
    const plain = pad('Plain');
    for (const type of ['pointerover', 'pointerdown', 'pointerup', 'click']) plain.on(type, () => log.push(type));
    const property = Object.assign(pad('Property'), { onclick: () => log.push('onclick') });
    const finger = pad('Finger').on('tap', () => log.push('tap'));
    const broken = pad('Broken').on('pointerdown', this.explode, this);
    broken.on('pointerup', () => log.push('up'));
    const shared = ['Left', 'Right'].map((label) => pad(label).on('pointerdown', this.steer, this));
    this.put(plain, property, finger, broken, ...shared, pad('Backdrop'));
    this.button('Off', () => log.push('off')).eventMode = 'passive';
  }

  addWidgets() {
    const wrapped = new Button(labelled('Wrapped', box()));
    wrapped.onDown.connect(() => log.push('wrapped'));
    const mute = labelled('Mute', new FancyButton({ defaultView: new Switcher([box(), box()]) }));
    mute.onPress.connect(() => log.push('mute'));
    const option = (label: string) =>
      labelled(label, new CheckBox({ style: { checked: box(20), unchecked: box(20) } }));
    const level = labelled('Level', new RadioGroup({ type: 'horizontal', items: [option('Easy'), option('Hard')] }));
    level.onChange.connect((index) => log.push(['level', index]));
    const scroll = labelled('Scroll', new ScrollBox({ width: 50, height: 20 }));
    this.put(wrapped.view, mute, level, scroll, labelled('Dead', new FancyButton({ defaultView: box() })));
  }

  addOpeners() {
    const open = () => {
      this.panel.visible = true;
    };
    this.button('Timer', () => setTimeout(open, 200));
    this.button('Chain', async () => {
      await tween(200, (progress) => this.curtain.pivot.set(20 * progress, 0));
      await tween(200, (progress) => this.coins[0].scale.set(1 + progress));
      this.curtain.pivot.set(0);
      this.coins[0].scale.set(1);
      open();
    });
    this.button('Spin', () => {
      const wheel = this.addChild(box(8, 8));
      app.ticker.add(() => wheel.position.set(wheel.x + 0.01, 290));
    });
  }

  addAwkwardButtons() {
    const covered = this.button('Covered', () => log.push('covered'));
    this.addChild(pad('Banner')).position.copyFrom(covered.position);
    const holder = (label: string, options: object) =>
      this.put(new Container({ label, children: [pad('In').on('click', () => log.push(label))], ...options }));
    holder('Deaf', { interactiveChildren: false });
    holder('Narrow', { hitArea: new Rectangle(0, 0, 10, 20) });
    holder('Masked', {});
    const masked = this.children.at(-1) as Container;
    masked.mask = masked.addChild(box(10));
    const inner = pad('In').on('pointertap', (event) => event.stopPropagation());
    this.put(
      new Container({ label: 'Outer', eventMode: 'static', children: [inner], onpointertap: () => log.push('outer') }),
    );
  }

  buy(price: number) {
    this.gold -= price; // @buy
    this.goldText.text = this.gold;
  }

  steer(event: { currentTarget: Container }) {
    log.push(event.currentTarget.label); // @steer
  }

  explode() {
    throw new TypeError('boom'); // @explode
  }

  dropCoin() {
    const coin = this.addChild(new Coin());
    coin.label = 'Dropped';
    queueMicrotask(() => coin.collect());
  }

  open() {
    log.push('open'); // @open
  }

  update() {
    this.frames++; // @update
    this.spinner.rotation += 0.1;
    this.hud.clock.text = this.frames;
    (this.children[11] as Text).text = `Time: ${this.frames}`;
  }
}

async function start() {
  app = new Application();
  await app.init({ width: 400, height: 300 });
  document.body.append(app.canvas);
  const shop = app.stage.addChild(new Shop());
  shop.open();
  app.ticker.add(shop.update, shop);
  while (shop.frames < 10) await frame();
  Object.assign(window, { log, restart, ready: true });
}

function restart() {
  app.destroy(true);
  return start();
}

start();
