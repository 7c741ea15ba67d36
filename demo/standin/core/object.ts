/** Bits of `_objFlags`, with the real engine's values. */
export const Flags = {
  Destroyed: 1 << 0,
  ToDestroy: 1 << 2,
  Destroying: 1 << 7,
  IsOnEnableCalled: 1 << 11,
  IsOnLoadCalled: 1 << 14,
  IsOnLoadStarted: 1 << 15,
  IsStartCalled: 1 << 16,
} as const;

const doomed: CCObject[] = [];
let lastId = 0;

export function newId(kind: string): string {
  return `${kind}.${++lastId}`;
}

/** What nodes and components share: destruction that waits for the end of the frame. */
export abstract class CCObject {
  _objFlags = 0;

  get isValid(): boolean {
    return !(this._objFlags & Flags.Destroyed);
  }

  destroy(): boolean {
    if (!isValid(this, true)) return false;
    this._objFlags |= Flags.ToDestroy;
    doomed.push(this);
    return true;
  }

  abstract _onPreDestroy(): void;

  _destroyImmediate(): void {
    if (!this.isValid) return;
    this._onPreDestroy();
    this._destruct();
    this._objFlags |= Flags.Destroyed;
  }

  /** The real engine wipes a dead object, so code that holds one meets null children and an empty name. */
  _destruct(): void {
    const fields = this as Record<string, unknown>;
    for (const key of Object.keys(fields)) {
      const kind = typeof fields[key];
      if (kind === 'object' || kind === 'function') fields[key] = null;
      else if (kind === 'string' && key !== '_id') fields[key] = '';
    }
  }
}

export function destroyDoomed(): void {
  for (const object of doomed.splice(0)) object._destroyImmediate();
}

/** With `strict`, an object that waits to be destroyed is already invalid. */
export function isValid(value: unknown, strict = false): boolean {
  if (typeof value !== 'object') return value !== undefined;
  const dead = strict ? Flags.Destroyed | Flags.ToDestroy : Flags.Destroyed;
  return value !== null && !((value as CCObject)._objFlags & dead);
}
