// Lets a game that is written for PixiJS 8 and @pixi/ui 2 make the real objects of PixiJS 7 and @pixi/ui 1.
import * as ui from '@pixi/ui-1';
import * as pixi from 'pixi.js-7';

export { Button, FancyButton, Input, RadioGroup, ScrollBox, Slider, Switcher } from '@pixi/ui-1';
export { Circle, Rectangle } from 'pixi.js-7';

Object.defineProperty(pixi.DisplayObject.prototype, 'label', {
  get() {
    return this.name;
  },
  set(name) {
    this.name = name;
  },
});

/** The same class, with a constructor that takes options. */
const translated = (type: any, make: (options: any, build: (...args: unknown[]) => any) => object) =>
  new Proxy(type, {
    construct: (_, [options = {}], heir) => make(options, (...args) => Reflect.construct(type, args, heir)),
  });

export const Container = translated(pixi.Container, ({ children = [], ...fields }, build) => {
  const container = Object.assign(build(), fields);
  for (const child of children) container.addChild(child);
  return container;
});
export const Text = translated(pixi.Text, ({ text, style }, build) => build(text, style));
export const Texture = translated(pixi.Texture, ({ label }, build) =>
  Object.assign(build(pixi.Texture.WHITE.baseTexture), { textureCacheIds: [label] }),
);
export const Sprite = translated(pixi.Sprite, (options, build) => {
  if (options instanceof pixi.Texture) return build(options);
  const { texture, anchor, ...size } = options;
  const sprite = Object.assign(build(texture), size);
  sprite.anchor.set(anchor);
  return sprite;
});
export const Graphics = translated(pixi.Graphics, (_, build) => {
  const shape =
    (method: string) =>
    (...args: number[]) => ({
      fill: (color: number) =>
        build()
          .beginFill(color)
          [method](...args),
      stroke: (style: object) =>
        build()
          .lineStyle(style)
          [method](...args),
    });
  return { rect: shape('drawRect'), circle: shape('drawCircle') };
});
export const Application = translated(pixi.Application, () => ({
  async init(options: object) {
    const app = new pixi.Application(options);
    Object.setPrototypeOf(this, Object.assign(app, { canvas: app.view }));
  },
}));

export const CheckBox = translated(ui.CheckBox, (options, build) => {
  const box = build(options);
  if (!options.text) delete box.label; // the field for its text hides the accessor above
  return box;
});
