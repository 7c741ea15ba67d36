// Seeded random scenes, rebuilt in one page. Each node notes the real events that get to it.
import { Application, Circle, Container, Graphics, Rectangle, Sprite, Texture } from 'pixi.js';

const app = new Application();
const reached = new Set<string>();
let state = 0;

function random() {
  state = (state + 0x6d2b79f5) | 0;
  let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
  mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed);
  return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
}

const between = (low: number, high: number) => low + random() * (high - low);
const chance = (share: number) => random() < share;
const oneOf = <T>(...choices: T[]) => choices[Math.floor(random() * choices.length)];

function shape(): Container {
  const [width, height] = [between(20, 70), between(20, 60)];
  return oneOf<() => Container>(
    () => new Graphics().rect(-width / 2, -height / 2, width, height).fill(0x3366aa),
    () => new Graphics().circle(0, 0, width / 2).fill(0xaa6633),
    () => new Graphics().circle(0, 0, width / 2).stroke({ width: 8, color: 0x66aa33 }),
    () => new Container({ children: [new Sprite({ texture: Texture.WHITE, width, height, anchor: random() })] }),
  )();
}

function addNode(parent: Container, ref: string, depth: number, targets: string[]) {
  const node = parent.addChild(chance(0.2) ? new Container() : shape());
  node.label = ref.split('/').at(-1) as string;
  if (depth === 0) node.position.set(between(0, 170), between(0, 130));
  else node.position.set(between(-30, 30), between(-30, 30));
  if (chance(0.3)) node.rotation = between(0, 6.3);
  if (chance(0.3)) node.scale.set(between(0.5, 1.5) * oneOf(1, 1, -1), between(0.5, 1.5));
  if (chance(0.1)) node.pivot.set(between(-10, 10));
  if (chance(0.1)) node.alpha = 0;
  if (chance(0.1)) node.isRenderGroup = true;
  if (chance(0.04)) node.visible = false;
  if (chance(0.03)) node.renderable = false;
  if (chance(0.06)) node.interactiveChildren = false;
  if (chance(0.2)) node.hitArea = oneOf<any>(new Rectangle(-20, -15, between(20, 60), 40), new Circle(5, 0, 25));
  node.eventMode = oneOf<any>(...Array(8).fill('static'), 'dynamic', 'dynamic', 'passive', 'passive', 'auto', 'none');
  if (chance(0.7)) {
    targets.push(ref);
    const type = oneOf<any>('pointerdown', 'pointertap', 'click');
    if (chance(0.25)) Object.assign(node, { [`on${type}`]: () => reached.add(ref) });
    else node.on(type, () => reached.add(ref));
  }
  if (chance(0.03)) node.on(oneOf<any>('pointerdown', 'pointertapcapture'), (event) => event.stopPropagation());
  for (let i = 0; depth < 2 && i < 3 && chance(0.45); i++) addNode(node, `${ref}/n${i}`, depth + 1, targets);
  if (chance(0.12)) node.mask = node.addChild(new Graphics().circle(between(-15, 15), 0, between(15, 40)).fill(0));
}

/** Returns the refs of the nodes that listen. The scene is not drawn yet. */
function build(seed: number) {
  state = seed;
  for (const child of app.stage.removeChildren()) child.destroy({ children: true });
  app.renderer.resolution = oneOf(1, 1, 2);
  app.renderer.resize(160, 120);
  const zoom = oneOf(1, 1.5, 2);
  app.canvas.style.cssText = `margin:${oneOf(0, 17)}px;width:${160 * zoom}px;height:${120 * zoom}px`;
  app.stage.eventMode = oneOf<any>('passive', 'passive', 'static');
  app.stage.scale.set(oneOf(1, 1, 0.8));
  const targets: string[] = [];
  for (let i = 0; i < 5; i++) addNode(app.stage, `n${i}`, 0, targets);
  return targets;
}

function wasReached(ref: string) {
  const was = reached.has(ref);
  reached.clear();
  return was;
}

app.init({ width: 160, height: 120, autoStart: false }).then(() => {
  document.body.append(app.canvas);
  build(0);
  app.render();
  Object.assign(window, { build, wasReached, draw: () => app.render(), ready: true });
});
