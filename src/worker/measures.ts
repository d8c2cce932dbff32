import type { FunctionResult, Measures } from './protocol';

/** `xxswapd`, also when it is spelled as the `xxpermdi` that it stands for. */
const swap = /^\s*(?:xxswapd\b|xxpermdi\s+\S+, (\S+), \1, 2\b)/;

export function measure({ assembly, remarks }: FunctionResult): Measures {
  const instructions = assembly.filter(({ id }) => id !== undefined);
  return {
    instructions: instructions.length,
    swaps: instructions.filter(({ text }) => swap.test(text)).length,
    vectorisedLoops: remarks.filter(({ pass, code }) => pass === 'vectorize' && code === 'vectorised').length,
  };
}
