import { ccclass } from '../core/decorators';
import { Color, Vec3 } from '../core/math';
import { Component } from '../scene/component';
import { Layers } from '../scene/layers';
import type { Node } from '../scene/node';
import { redraws } from './picture';
import { view } from './view';

/** The renderer's side of a Camera. Screen points are canvas pixels from the bottom left. */
export class RenderCamera {
  readonly systemWindowId = 0;

  constructor(readonly component: Camera) {}

  get node(): Node {
    return this.component.node;
  }
  get visibility(): number {
    return this.component.visibility;
  }
  get priority(): number {
    return this.component.priority;
  }
  get width(): number {
    return view._screen.width;
  }
  get height(): number {
    return view._screen.height;
  }
  get pixelsPerUnit(): number {
    return this.height / 2 / this.component.orthoHeight;
  }

  worldToScreen(out: Vec3, point: Vec3): Vec3 {
    const eye = this.node.worldMatrix;
    const zoom = this.pixelsPerUnit;
    return out.set((point.x - eye.m12) * zoom + this.width / 2, (point.y - eye.m13) * zoom + this.height / 2, 0);
  }

  screenToWorld(out: Vec3, point: Vec3): Vec3 {
    const eye = this.node.worldMatrix;
    const zoom = this.pixelsPerUnit;
    return out.set((point.x - this.width / 2) / zoom + eye.m12, (point.y - this.height / 2) / zoom + eye.m13, 0);
  }
}

/** Always orthographic and upright. The defaults are the real engine's, which do not show the UI_2D layer. */
@ccclass('cc.Camera')
export class Camera extends Component {
  static readonly ProjectionType = { ORTHO: 0, PERSPECTIVE: 1 };
  static readonly ClearFlag = { DONT_CLEAR: 0, DEPTH_ONLY: 6, SOLID_COLOR: 7 };

  projection = Camera.ProjectionType.PERSPECTIVE;
  near = 1;
  far = 1000;
  @redraws priority = 0;
  @redraws orthoHeight = 10;
  @redraws visibility = ~(Layers.Enum.UI_2D | Layers.Enum.PROFILER);
  @redraws clearFlags = Camera.ClearFlag.SOLID_COLOR;
  @redraws clearColor = new Color(51, 51, 51);
  readonly camera: RenderCamera = new RenderCamera(this);
  /** Remembered because the node may be in another scene by the time it is disabled. */
  private _listedIn: RenderCamera[] = [];

  override onEnable(): void {
    this._listedIn = this.node.scene?.renderScene.cameras ?? [];
    this._listedIn.push(this.camera);
  }

  override onDisable(): void {
    this._listedIn.splice(this._listedIn.indexOf(this.camera), 1);
  }

  // The component takes `out` last, and the render camera takes it first.
  worldToScreen(point: Vec3, out = new Vec3()): Vec3 {
    return this.camera.worldToScreen(out, point);
  }

  screenToWorld(point: Vec3, out = new Vec3()): Vec3 {
    return this.camera.screenToWorld(out, point);
  }
}
