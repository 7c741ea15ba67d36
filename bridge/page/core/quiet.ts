let quiet = false;

/**
 * Runs our own reading of the scene, which must not set off a breakpoint on a getter. Code that is terminated skips
 * its finally blocks, so a caller that knows itself to be the outermost says so.
 */
export function quietly<T>(read: () => T, outermost = false): T {
  const was = quiet && !outermost;
  quiet = true;
  try {
    return read();
  } finally {
    quiet = was;
  }
}

export const isQuiet = (): boolean => quiet;
