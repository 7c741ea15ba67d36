// Applications side by side. A second copy of this script adds one with its own copy of PixiJS.
import { Application, Container, Graphics, Text } from 'pixi.js';

const page = window as any;
const frame = () => new Promise(requestAnimationFrame);

class Panel extends Container {
  count = 0;
  counter = this.addChild(new Text({ text: '0', style: { fontSize: 12 } }));
  spinner = this.addChild(new Graphics().rect(0, 0, 6, 6).fill(0xffffff));
  slider = this.addChild(new Graphics().rect(0, 90, 6, 6).fill(0xffffff));

  constructor(
    readonly title: string,
    color: number,
  ) {
    super();
    this.label = 'Panel';
    this.spinner.position.set(90, 10);
    this.button('Add', 20, color, () => this.add());
    this.button(`Open ${title}`, 55, color, () => open('late', 420, 150, 120, 100));
  }

  button(text: string, y: number, color: number, pressed: () => void) {
    const button = this.addChild(new Container({ label: text.split(' ')[0], eventMode: 'static', x: 10, y }));
    button.addChild(new Graphics().rect(0, 0, 80, 30).fill(color));
    button.addChild(new Text({ text, style: { fontSize: 12 } }));
    button.on('pointertap', pressed);
  }

  add() {
    page.log.push(this.title);
    this.slider.x = 1;
  }

  /** The count goes up when the slider has crossed, which takes longer than a press waits for anything else. */
  update() {
    this.spinner.rotation += 0.1;
    if (this.slider.x > 0 && ++this.slider.x === 14) [this.slider.x, this.counter.text] = [0, `${++this.count}`];
  }
}

async function open(title: string, left: number, top: number, width: number, height: number, id = '') {
  const app = new Application();
  await app.init({ width, height });
  app.canvas.id = id;
  Object.assign(app.canvas.style, { position: 'absolute', left: `${left}px`, top: `${top}px` });
  document.body.append(app.canvas);
  const panel = app.stage.addChild(new Panel(title, title === 'main' ? 0xff0000 : 0x00ff00));
  app.ticker.add(panel.update, panel);
  page.apps[title] = app;
  while (panel.spinner.rotation < 1) await frame();
}

if (page.apps) page.openForeign = open;
else {
  Object.assign(page, { apps: {}, log: [], openApp: open });
  open('side', 0, 20, 120, 100)
    .then(() => open('main', 150, 40, 260, 240))
    .then(() => open('map', 270, 160, 120, 100, 'map'))
    .then(() => Object.assign(page, { ready: true }));
}
