/** Whatever changes the look of the scene sets `stale`; a still scene costs no drawing. */
export const picture = { stale: true };

/** Turns a field into a prototype accessor over `_field` that asks for a redraw when set. */
export function redraws(prototype: object, key: string): void {
  const field = `_${key}`;
  Object.defineProperty(prototype, key, {
    configurable: true,
    get(this: Record<string, unknown>) {
      return this[field];
    },
    set(this: Record<string, unknown>, value: unknown) {
      this[field] = value;
      picture.stale = true;
    },
  });
}
