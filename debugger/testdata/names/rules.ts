export const LIMIT = 9;
export const history: number[] = [];

export function clamp(value: number): number {
  history.push(value);
  return Math.min(value, LIMIT);
}
