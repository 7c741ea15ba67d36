// A PixiJS game of tickers, timers, chance and an image, which PixiJS loads in a worker.
import { Application, Assets, Container, Graphics, Sprite, Text } from 'pixi.js';

class Pond extends Container {
  frames = 0;
  planted = 0;
  count = new Text({ text: 'none', style: { fill: 0xffffff } });

  update() {
    this.frames++;
    if (Math.random() > 0.02) return;
    const fish = this.addChild(new Graphics().rect(0, 0, 9, 9).fill(0xff8800));
    fish.position.set(Math.random() * 300, 280);
    setTimeout(() => fish.destroy(), 1000 * Math.random());
  }

  plant() {
    this.planted++;
    setTimeout(
      () => Object.assign(this.count, { text: `${this.planted} at ${Date.now() % 1e5}` }),
      400 * Math.random(),
    );
  }
}

const app = new Application();
await app.init({ width: 320, height: 300 });
document.body.append(app.canvas);
const pond = app.stage.addChild(new Pond({ label: 'Field' }));
const plant = new Sprite({ label: 'Plant', texture: await Assets.load('dot.png'), width: 150, height: 150, y: 60 });
pond.addChild(Object.assign(plant, { eventMode: 'static' }), Object.assign(pond.count, { label: 'Count' }));
plant.on('pointertap', () => pond.plant());
app.ticker.add(() => pond.update());
app.stage.addChild(new Container({ label: 'Ready' }));
