import { ccclass } from '../core/decorators';
import { Color } from '../core/math';
import { redraws } from '../render/picture';
import { Component } from '../scene/component';
import { UIComponent, type UITransform } from './ui-transform';

export abstract class UIRenderer extends UIComponent {
  @redraws color = Color.WHITE.clone();

  override _onAttached(): void {
    this.node._uiProps.uiComp = this;
  }

  /** The context is in the node's own space, with y up. */
  abstract _draw(context: CanvasRenderingContext2D, box: UITransform): void;
}

/** There are no textures: a sprite is a rectangle of its colour. */
@ccclass('cc.Sprite')
export class Sprite extends UIRenderer {
  spriteFrame = null;

  _draw(context: CanvasRenderingContext2D, box: UITransform): void {
    context.fillStyle = this.color.toCSS();
    context.fillRect(...box._rect());
  }
}

/** Fades a subtree. It has no effect on touches. */
@ccclass('cc.UIOpacity')
export class UIOpacity extends Component {
  @redraws opacity = 255;

  override _onAttached(): void {
    this.node._uiProps.opacityComp = this;
  }
}
