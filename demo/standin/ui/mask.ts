import { ccclass } from '../core/decorators';
import { redraws } from '../render/picture';
import { UIComponent, type UITransform } from './ui-transform';

const FAR = 1e5;

/** Clips the drawing and the touches of its node's subtree. */
@ccclass('cc.Mask')
export class Mask extends UIComponent {
  static readonly Type = { GRAPHICS_RECT: 0, GRAPHICS_ELLIPSE: 1 };

  @redraws type = Mask.Type.GRAPHICS_RECT;
  @redraws inverted = false;

  isHit(world: { x: number; y: number }): boolean {
    if (this.type !== Mask.Type.GRAPHICS_ELLIPSE) return this._box._contains(world) !== this.inverted;
    const { x, y } = this.node.worldMatrix.untransform(world);
    const [left, bottom, width, height] = this._box._rect();
    const inside = Math.hypot((x - left) / width - 0.5, (y - bottom) / height - 0.5) < 0.5;
    return inside !== this.inverted;
  }

  _clip(context: CanvasRenderingContext2D, box: UITransform): void {
    const [left, bottom, width, height] = box._rect();
    context.beginPath();
    if (this.type === Mask.Type.GRAPHICS_ELLIPSE) {
      context.ellipse(left + width / 2, bottom + height / 2, width / 2, height / 2, 0, 0, 2 * Math.PI);
    } else {
      context.rect(left, bottom, width, height);
    }
    if (this.inverted) context.rect(-FAR, -FAR, 2 * FAR, 2 * FAR);
    context.clip('evenodd');
  }
}
