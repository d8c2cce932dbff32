/**
 * Thrown for a vector operation that only scalar code can do. The instruction is then lowered again, lane by lane; or
 * it is refused, if its vectors are scalable.
 */
export const needsScalarising = new Error('No vector form');

/** What `lower` gives, unless it needs scalarising. */
export function inVectors<T>(lower: () => T): T | undefined {
  try {
    return lower();
  } catch (error) {
    if (error === needsScalarising) return undefined;
    throw error;
  }
}
