import { ccclass } from '../core/decorators';
import { Size, Vec2, Vec3 } from '../core/math';
import type { RenderCamera } from '../render/camera';
import { redraws } from '../render/picture';
import { Component } from '../scene/component';
import type { Node } from '../scene/node';
import type { Mask } from './mask';

@ccclass('cc.UITransform')
export class UITransform extends Component {
  @redraws contentSize = new Size(100, 100);
  @redraws anchorPoint = new Vec2(0.5, 0.5);

  override _onAttached(): void {
    this.node._uiProps.uiTransformComp = this;
  }

  get width(): number {
    return this.contentSize.width;
  }
  set width(value: number) {
    this.setContentSize(value, this.height);
  }

  get height(): number {
    return this.contentSize.height;
  }
  set height(value: number) {
    this.setContentSize(this.width, value);
  }

  get anchorX(): number {
    return this.anchorPoint.x;
  }
  set anchorX(value: number) {
    this.setAnchorPoint(value, this.anchorY);
  }

  get anchorY(): number {
    return this.anchorPoint.y;
  }
  set anchorY(value: number) {
    this.setAnchorPoint(this.anchorX, value);
  }

  /** That of the first camera to see the node's layer, which need not be the highest. */
  get cameraPriority(): number {
    return this._cameras()[0]?.priority ?? 0;
  }

  setContentSize(width: number | Size, height = 0): void {
    this.contentSize = typeof width === 'number' ? new Size(width, height) : new Size(width.width, width.height);
  }

  setAnchorPoint(x: number | Vec2, y = 0): void {
    this.anchorPoint = new Vec2().set(x, y);
  }

  convertToNodeSpaceAR(world: Vec3, out?: Vec3): Vec3 {
    return this.node.worldMatrix.untransform(world, out);
  }

  convertToWorldSpaceAR(local: Vec3, out = new Vec3()): Vec3 {
    return out.set(local).transformMat4(this.node.worldMatrix);
  }

  hitTest(screenPoint: Vec2): boolean {
    return this._cameras().some((camera) => {
      const world = camera.screenToWorld(new Vec3(), new Vec3(screenPoint.x, screenPoint.y));
      return this._contains(world) && this._maskTest(world);
    });
  }

  /** Left, bottom, width and height in the node's own space. */
  _rect(): [number, number, number, number] {
    return [-this.anchorX * this.width, -this.anchorY * this.height, this.width, this.height];
  }

  _contains(world: { x: number; y: number }): boolean {
    const { x, y } = this.node.worldMatrix.untransform(world);
    const [left, bottom, width, height] = this._rect();
    return x >= left && x <= left + width && y >= bottom && y <= bottom + height;
  }

  private _maskTest(world: Vec3): boolean {
    for (let node: Node | null = this.node; node; node = node.parent) {
      const mask = node.getComponent<Mask>('cc.Mask');
      if (mask?.enabled && !mask.isHit(world)) return false;
    }
    return true;
  }

  private _cameras(): RenderCamera[] {
    return this.node.scene?.renderScene.cameras.filter((camera) => camera.visibility & this.node.layer) ?? [];
  }
}

/** A component that needs a size, and so brings a UITransform with it. */
export abstract class UIComponent extends Component {
  static readonly _requireComponent = UITransform;

  protected get _box(): UITransform {
    return this.node._uiProps.uiTransformComp as UITransform;
  }
}
