// How results and failures leave the page.
import { Failure, GameError } from './failure';
import { errorText } from './values';

/** Only what the game's code threw is laid at its door. */
export function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof GameError) return new Failure('threw', errorText(error.thrown));
  return new Failure('failed', `copse-debug's own code failed in this page: ${errorText(error)}`);
}

/** Results cross as JSON text, which is far quicker than the protocol's own encoding. */
const encode = (result: unknown): string => JSON.stringify(result ?? {});

export const encodeFailure = (error: unknown): string => `!${encode(failureOf(error))}`;

export function answer(run: () => unknown): string | Promise<string> {
  try {
    const result = run();
    return result instanceof Promise ? result.then(encode).catch(encodeFailure) : encode(result);
  } catch (error) {
    return encodeFailure(error);
  }
}
