import { demanglingLimit } from '../library/demangling-limit';
import { withPlainNames as withinLimit } from '../library/plain-names';

export const withPlainNames = <T extends { readonly message: string }>(all: readonly T[]): Promise<readonly T[]> =>
  withinLimit(all, demanglingLimit);
