/** A refusal that users see. It is no Error, so that a miss on a hot path costs no stack trace. */
export class Failure {
  constructor(
    readonly reason: string,
    readonly message: string,
    private readonly suggest?: () => string[],
  ) {}

  toJSON() {
    return { reason: this.reason, message: this.message, suggestions: this.suggest?.() };
  }
}

/** What the game's code threw, as against a failure of ours. */
export class GameError {
  constructor(readonly thrown: unknown) {}

  toString(): string {
    return String(this.thrown);
  }
}

/** Runs a getter, setter or method of the game's. */
export function inGame<T>(run: () => T): T {
  try {
    return run();
  } catch (error) {
    throw new GameError(error);
  }
}

/** The result, or the Failure in its place. */
export function attempt<T>(run: () => T): T | Failure {
  try {
    return run();
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

export const quote = (text: string): string => JSON.stringify(text);

const MAX_SUGGESTIONS = 5;
const MAX_COMPARED = 64;

/** The candidates whose names are most like the wanted one. */
export function nearest<T>(wanted: string, candidates: Iterable<T>, nameOf: (candidate: T) => string = String): T[] {
  const target = wanted.toLowerCase().slice(0, MAX_COMPARED);
  const scored = new Map<string, [number, T]>();
  for (const candidate of candidates) {
    const name = nameOf(candidate);
    if (scored.has(name)) continue;
    const lower = name.toLowerCase().slice(0, MAX_COMPARED);
    const related = lower !== '' && (lower.includes(target) || target.includes(lower));
    scored.set(name, [editDistance(target, lower) / (related ? 4 : 1), candidate]);
  }
  return [...scored.values()]
    .sort((a, b) => a[0] - b[0])
    .slice(0, MAX_SUGGESTIONS)
    .map(([, candidate]) => candidate);
}

function editDistance(a: string, b: string): number {
  const row = Array.from({ length: b.length + 1 }, (_, i) => i);
  for (let i = 0; i < a.length; i++) {
    let diagonal = i;
    let left = i + 1;
    for (let j = 0; j < b.length; j++) {
      const above = row[j + 1] ?? 0;
      left = Math.min(left + 1, above + 1, diagonal + (a[i] === b[j] ? 0 : 1));
      diagonal = above;
      row[j + 1] = left;
    }
  }
  return row[b.length] ?? 0;
}
