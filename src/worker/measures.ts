import { catalogue } from '../compiler/pipeline/catalogue';
import { LOOP_VECTORISERS } from '../compiler/pipeline/results';
import type { FunctionResult, Measures, SwapTally } from './protocol';

export function measure({ assembly, remarks }: FunctionResult): Measures {
  const instructions = assembly.filter(({ id }) => id !== undefined);
  return {
    instructions: instructions.length,
    swaps: instructions.filter(({ vector }) => vector?.isSwap).length,
    vectorisedLoops: remarks.filter(({ pass, code }) => LOOP_VECTORISERS.includes(pass) && code === 'vectorised')
      .length,
  };
}

const SWAP_REMOVAL = 'swap-removal';

/** Undefined if the target needs no swaps, or the function has none. */
export function tallySwaps(result: FunctionResult): SwapTally | undefined {
  const { target, counters } = result;
  if (!catalogue.passes.find(({ name }) => name === SWAP_REMOVAL)?.targets?.includes(target)) return undefined;
  const { swapsBefore, swapsLeft = 0, swapsLeftInLoops = 0 } = counters[SWAP_REMOVAL] ?? {};
  if (swapsBefore) return { target, before: swapsBefore, left: swapsLeft, leftInLoops: swapsLeftInLoops };
  const { swaps } = measure(result);
  return swaps > 0 ? { target, before: swaps, left: swaps } : undefined;
}
