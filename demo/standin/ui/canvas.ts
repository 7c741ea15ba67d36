import { ccclass } from '../core/decorators';
import type { Camera } from '../render/camera';
import { view } from '../render/view';
import { UIComponent } from './ui-transform';

/** Keeps its camera centred on it and zoomed to the design size. */
@ccclass('cc.Canvas')
export class Canvas extends UIComponent {
  alignCanvasWithScreen = true;
  private _cameraComponent: Camera | null = null;

  get cameraComponent(): Camera | null {
    return this._cameraComponent;
  }
  set cameraComponent(value: Camera | null) {
    this._cameraComponent = value;
    this._onResizeCamera();
  }

  override onEnable(): void {
    view.on('canvas-resize', this._onResizeCamera, this);
    view.on('design-resolution-changed', this._onResizeCamera, this);
    this._onResizeCamera();
  }

  override onDisable(): void {
    view.targetOff(this);
  }

  private _onResizeCamera(): void {
    const camera = this._cameraComponent;
    if (!camera?.isValid || !this.alignCanvasWithScreen) return;
    camera.orthoHeight = view._screen.height / view.getScaleY() / 2;
    const { x, y } = this.node.worldPosition;
    camera.node.setWorldPosition(x, y, 1000);
  }
}
