import type { FunctionResult, Measures } from './protocol';

/** `xxswapd`, also when it is spelled as the `xxpermdi` that it stands for. */
const swap = /^\s*(?:xxswapd\b|xxpermdi\s+\w+, (\w+), \1, 2\b)/;

export function measure({ assembly, remarks }: FunctionResult): Measures {
  const instructions = assembly.filter(({ id }) => id !== undefined);
  return {
    instructions: instructions.length,
    swaps: instructions.filter(({ text }) => swap.test(text)).length,
    vectorisedLoops: remarks.filter(({ pass, kind }) => pass === 'vectorize' && kind === 'applied').length,
  };
}
