import type { FunctionResult, Measures } from './protocol';

/** `xxswapd`, or another permute that exchanges the halves of one register. */
export const SWAP = /^\s*(?:xxswapd\b|(?:xxpermdi|xxsldwi)\s+\S+, (\S+), \1, 2\b|vsldoi\s+\S+, (\S+), \2, 8\b)/;

export function measure({ assembly, remarks }: FunctionResult): Measures {
  const instructions = assembly.filter(({ id }) => id !== undefined);
  return {
    instructions: instructions.length,
    swaps: instructions.filter(({ text }) => SWAP.test(text)).length,
    vectorisedLoops: remarks.filter(({ pass, code }) => pass === 'vectorize' && code === 'vectorised').length,
  };
}
