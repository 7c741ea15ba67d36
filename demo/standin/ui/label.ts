import { ccclass } from '../core/decorators';
import { picture, redraws } from '../render/picture';
import { UIRenderer } from './renderer';
import type { UITransform } from './ui-transform';

@ccclass('cc.Label')
export class Label extends UIRenderer {
  static readonly HorizontalAlign = { LEFT: 0, CENTER: 1, RIGHT: 2 };
  static readonly Overflow = { NONE: 0, CLAMP: 1 };

  @redraws fontSize = 40;
  @redraws lineHeight = 40;
  @redraws fontFamily = 'Arial';
  @redraws isBold = false;
  @redraws horizontalAlign = Label.HorizontalAlign.CENTER;
  /** With NONE the text decides the node's size. */
  @redraws overflow = Label.Overflow.NONE;
  private _string = 'label';

  get string(): string {
    return this._string;
  }
  set string(value: string) {
    this._string = String(value ?? '');
    picture.stale = true;
  }

  _draw(context: CanvasRenderingContext2D, box: UITransform): void {
    const lines = this._string.split('\n');
    context.font = `${this.isBold ? 'bold ' : ''}${this.fontSize}px ${this.fontFamily}, sans-serif`;
    const widths = lines.map((line) => context.measureText(line).width);
    if (this.overflow === Label.Overflow.NONE) box.setContentSize(Math.max(...widths), lines.length * this.lineHeight);

    const [left, bottom, width, height] = box._rect();
    context.translate(left, bottom + height / 2);
    context.scale(1, -1);
    context.fillStyle = this.color.toCSS();
    context.textBaseline = 'middle';
    lines.forEach((line, i) => {
      const indent = ((width - (widths[i] ?? 0)) * this.horizontalAlign) / 2;
      context.fillText(line, indent, (i - (lines.length - 1) / 2) * this.lineHeight);
    });
  }
}
