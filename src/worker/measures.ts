import type { FunctionResult, Measures } from './protocol';

export function measure({ assembly, remarks }: FunctionResult): Measures {
  const instructions = assembly.filter(({ id }) => id !== undefined);
  return {
    instructions: instructions.length,
    swaps: instructions.filter(({ vector }) => vector?.isSwap).length,
    vectorisedLoops: remarks.filter(({ pass, code }) => pass === 'vectorize' && code === 'vectorised').length,
  };
}
