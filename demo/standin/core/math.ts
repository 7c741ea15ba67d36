import { ccclass } from './decorators';

@ccclass('cc.Vec2')
export class Vec2 {
  constructor(
    public x = 0,
    public y = 0,
  ) {}

  set(x: number | Vec2 = 0, y = 0): this {
    return Object.assign(this, typeof x === 'number' ? { x, y } : { x: x.x, y: x.y });
  }

  clone(): Vec2 {
    return new Vec2(this.x, this.y);
  }
}

@ccclass('cc.Vec3')
export class Vec3 {
  constructor(
    public x = 0,
    public y = 0,
    public z = 0,
  ) {}

  set(x: number | Vec3 = 0, y = 0, z = 0): this {
    if (typeof x !== 'number') return this.set(x.x, x.y, x.z);
    this.x = x;
    this.y = y;
    this.z = z;
    return this;
  }

  clone(): Vec3 {
    return new Vec3(this.x, this.y, this.z);
  }

  transformMat4(m: Mat4): this {
    const { x, y, z } = this;
    return this.set(m.m00 * x + m.m04 * y + m.m12, m.m01 * x + m.m05 * y + m.m13, m.m10 * z + m.m14);
  }
}

@ccclass('cc.Size')
export class Size {
  constructor(
    public width = 0,
    public height = 0,
  ) {}
}

@ccclass('cc.Color')
export class Color {
  static readonly WHITE = new Color(255, 255, 255);
  static readonly BLACK = new Color();

  constructor(
    public r = 0,
    public g = 0,
    public b = 0,
    public a = 255,
  ) {}

  /** Reads `#rrggbb` or `#rrggbbaa`. */
  fromHEX(hex: string): this {
    const [r = 0, g = 0, b = 0, a = 255] = (hex.match(/[\da-f]{2}/gi) ?? []).map((pair) => Number.parseInt(pair, 16));
    return Object.assign(this, { r, g, b, a });
  }

  clone(): Color {
    return new Color(this.r, this.g, this.b, this.a);
  }

  toCSS(): string {
    return `rgba(${this.r},${this.g},${this.b},${this.a / 255})`;
  }
}

/** A column-major matrix that only ever rotates about z. The cells that cannot change live on the prototype. */
export class Mat4 {
  m00 = 1;
  m01 = 0;
  m04 = 0;
  m05 = 1;
  m10 = 1;
  m12 = 0;
  m13 = 0;
  m14 = 0;

  /** Maps a point back through the matrix; a zero scale gives coordinates that are not finite. */
  untransform(point: { x: number; y: number; z?: number }, out = new Vec3()): Vec3 {
    const determinant = this.m00 * this.m05 - this.m01 * this.m04;
    const x = point.x - this.m12;
    const y = point.y - this.m13;
    return out.set(
      (x * this.m05 - y * this.m04) / determinant,
      (y * this.m00 - x * this.m01) / determinant,
      ((point.z ?? 0) - this.m14) / this.m10,
    );
  }
}
Object.assign(Mat4.prototype, { m02: 0, m03: 0, m06: 0, m07: 0, m08: 0, m09: 0, m11: 0, m15: 1 });
