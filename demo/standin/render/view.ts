import { CallbacksInvoker } from '../core/callbacks';
import { Size, type Vec2 } from '../core/math';
import { picture } from './picture';

export const ResolutionPolicy = { SHOW_ALL: 2, FIXED_HEIGHT: 3, FIXED_WIDTH: 4 } as const;

/** Fits the design size into the canvas. */
class View extends CallbacksInvoker {
  /** The canvas in device pixels. */
  readonly _screen = new Size(960, 640);
  private _design = new Size(960, 640);
  private _policy: number = ResolutionPolicy.SHOW_ALL;

  attach(canvas: HTMLCanvasElement): void {
    const resize = () => {
      const ratio = Math.min(devicePixelRatio, 2);
      canvas.width = this._screen.width = Math.max(1, Math.round(canvas.clientWidth * ratio));
      canvas.height = this._screen.height = Math.max(1, Math.round(canvas.clientHeight * ratio));
      picture.stale = true;
      this.emit('canvas-resize');
    };
    addEventListener('resize', resize);
    resize();
  }

  setDesignResolutionSize(width: number, height: number, policy: number): void {
    this._design = new Size(width, height);
    this._policy = policy;
    this.emit('design-resolution-changed');
  }

  getDesignResolutionSize(): Size {
    return new Size(this._design.width, this._design.height);
  }

  getVisibleSize(): Size {
    if (this._policy === ResolutionPolicy.SHOW_ALL) return this.getDesignResolutionSize();
    return new Size(this._screen.width / this.getScaleX(), this._screen.height / this.getScaleY());
  }

  getScaleX(): number {
    const byWidth = this._screen.width / this._design.width;
    const byHeight = this._screen.height / this._design.height;
    if (this._policy === ResolutionPolicy.FIXED_WIDTH) return byWidth;
    return this._policy === ResolutionPolicy.FIXED_HEIGHT ? byHeight : Math.min(byWidth, byHeight);
  }

  getScaleY(): number {
    return this.getScaleX();
  }

  getViewportRect(): { x: number; y: number; width: number; height: number } {
    const visible = this.getVisibleSize();
    const width = visible.width * this.getScaleX();
    const height = visible.height * this.getScaleY();
    return { x: (this._screen.width - width) / 2, y: (this._screen.height - height) / 2, width, height };
  }

  _convertToUISpace(point: Vec2): Vec2 {
    const { x, y } = this.getViewportRect();
    return point.set((point.x - x) / this.getScaleX(), (point.y - y) / this.getScaleY());
  }
}

export const view = new View();
