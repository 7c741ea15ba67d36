import { Mat4, Vec3 } from '../core/math';
import { CCObject } from '../core/object';
import { picture } from '../render/picture';

const IDENTITY = new Mat4();

/** The half of a node that knows where it is. World matrices are computed when asked for. */
export abstract class Spatial extends CCObject {
  abstract _parent: Spatial | null;
  abstract _children: Spatial[];
  private _lpos = new Vec3();
  private _lscale = new Vec3(1, 1, 1);
  private _angle = 0;
  private _mat = new Mat4();
  /** When set, it is set on every descendant too. */
  private _moved = true;

  get position(): Vec3 {
    return this._lpos;
  }
  set position(value: Vec3) {
    this.setPosition(value);
  }

  get scale(): Vec3 {
    return this._lscale;
  }
  set scale(value: Vec3) {
    this.setScale(value);
  }

  /** Degrees, anticlockwise. */
  get angle(): number {
    return this._angle;
  }
  set angle(value: number) {
    this._angle = value;
    this.invalidateChildren();
  }

  get worldPosition(): Vec3 {
    return this.getWorldPosition();
  }
  set worldPosition(value: Vec3) {
    this.setWorldPosition(value);
  }

  get worldMatrix(): Mat4 {
    this.updateWorldTransform();
    return this._mat;
  }

  getPosition(out = new Vec3()): Vec3 {
    return out.set(this._lpos);
  }

  setPosition(x: number | Vec3, y?: number, z = this._lpos.z): void {
    this._lpos.set(x, y, z);
    this.invalidateChildren();
  }

  setScale(x: number | Vec3, y?: number, z = this._lscale.z): void {
    this._lscale.set(x, y, z);
    this.invalidateChildren();
  }

  getWorldPosition(out = new Vec3()): Vec3 {
    const { m12, m13, m14 } = this.worldMatrix;
    return out.set(m12, m13, m14);
  }

  setWorldPosition(x: number | Vec3, y?: number, z?: number): void {
    this.setPosition((this._parent?.worldMatrix ?? IDENTITY).untransform(new Vec3().set(x, y, z)));
  }

  invalidateChildren(): void {
    picture.stale = true;
    const stack: Spatial[] = [this];
    for (let node = stack.pop(); node; node = stack.pop()) {
      if (node._moved) continue;
      node._moved = true;
      for (const child of node._children) stack.push(child);
    }
  }

  updateWorldTransform(): void {
    if (!this._moved) return;
    const chain: Spatial[] = [];
    for (let node: Spatial | null = this; node?._moved; node = node._parent) chain.push(node);
    for (const node of chain.reverse()) node._place(node._parent?._mat ?? IDENTITY);
  }

  private _place(parent: Mat4): void {
    const { _mat: m, _lpos: at, _lscale: scale } = this;
    const cos = Math.cos((this._angle * Math.PI) / 180);
    const sin = Math.sin((this._angle * Math.PI) / 180);
    m.m00 = (parent.m00 * cos + parent.m04 * sin) * scale.x;
    m.m01 = (parent.m01 * cos + parent.m05 * sin) * scale.x;
    m.m04 = (parent.m04 * cos - parent.m00 * sin) * scale.y;
    m.m05 = (parent.m05 * cos - parent.m01 * sin) * scale.y;
    m.m10 = parent.m10 * scale.z;
    m.m12 = parent.m00 * at.x + parent.m04 * at.y + parent.m12;
    m.m13 = parent.m01 * at.x + parent.m05 * at.y + parent.m13;
    m.m14 = parent.m10 * at.z + parent.m14;
    this._moved = false;
  }
}
