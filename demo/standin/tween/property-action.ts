import { Action } from './actions';

type Fields = Record<string, unknown>;

/** Numbers, or objects of numbers such as a Vec3. */
function mix(from: unknown, to: unknown, ratio: number, relative: boolean): unknown {
  if (typeof from === 'number' && typeof to === 'number') return from + (relative ? to : to - from) * ratio;
  if (typeof from !== 'object' || !from) return from;
  const mixed: Fields = Object.create(Object.getPrototypeOf(from));
  for (const [key, value] of Object.entries(from)) mixed[key] = mix(value, (to as Fields)[key], ratio, relative);
  return mixed;
}

/** Moves properties of the target at a constant rate. */
export class PropertyAction extends Action {
  private _from: Fields = {};

  constructor(
    duration: number,
    private readonly _to: Fields,
    private readonly _relative: boolean,
  ) {
    super(duration);
  }

  override startWithTarget(target: object): void {
    super.startWithTarget(target);
    // Mixing by 0 makes a copy: a node hands out the vector that it goes on changing.
    for (const [key, to] of Object.entries(this._to)) this._from[key] = mix((target as Fields)[key], to, 0, false);
  }

  seek(time: number): void {
    const ratio = this._duration > 0 ? time / this._duration : 1;
    for (const [key, to] of Object.entries(this._to)) {
      (this.target as Fields)[key] = mix(this._from[key], to, ratio, this._relative);
    }
  }
}
