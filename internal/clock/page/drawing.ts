// Leaves out the drawing of frames that nobody sees. What goes into a texture is always drawn, since it may be used later.
import { type Fn, replaceMethod } from './replace';

const SCREEN_CALLS = 'clear drawArrays drawElements drawArraysInstanced drawElementsInstanced drawRangeElements';
const READ_FRAMEBUFFER = 0x8ca8;

type Context = WebGLRenderingContext;

const offScreen = new WeakSet<Context>();
/** The canvases whose pixels the game reads. */
const readBack = new WeakSet<object>();

export const drawing = {
  isOn: false,
  /** Whether the screen lacks something that the game has drawn. */
  isStale: false,
};

export function show(redraw: () => void, isChanged: boolean): void {
  if (!drawing.isStale && !isChanged) return;
  const wasOn = drawing.isOn;
  [drawing.isOn, drawing.isStale] = [true, false];
  try {
    redraw();
  } finally {
    drawing.isOn = wasOn;
  }
}

const skipping = (draw: Fn): Fn<Context> =>
  function (...args) {
    const { canvas } = this;
    if (drawing.isOn || offScreen.has(this) || readBack.has(canvas) || !(canvas as Node).isConnected)
      draw.apply(this, args);
    else drawing.isStale = true;
  };

export function controlDrawing(): void {
  const reading = (read: Fn): Fn<Context | HTMLCanvasElement> =>
    function (...args) {
      if (!offScreen.has(this as Context)) readBack.add('canvas' in this ? this.canvas : this);
      return read.apply(this, args);
    };
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const key of SCREEN_CALLS.split(' ')) replaceMethod<Context>(prototype, key, skipping);
    for (const key of ['readPixels', 'beginTransformFeedback']) replaceMethod<Context>(prototype, key, reading);
    replaceMethod<Context>(
      prototype,
      'bindFramebuffer',
      (bind) =>
        function (target, framebuffer) {
          bind.call(this, target, framebuffer);
          if (target !== READ_FRAMEBUFFER) offScreen[framebuffer ? 'add' : 'delete'](this);
        },
    );
  }
  for (const key of ['toDataURL', 'toBlob']) replaceMethod(HTMLCanvasElement.prototype, key, reading);
}
