import type { Intrinsic } from '../../../record';
import { listAccesses } from './accesses';
import { listArithmetic } from './arithmetic';
import { listConversions } from './conversions';
import { blendLow, Listing } from './core';
import { listIntegers } from './integers';
import { listSpecials } from './specials';

/** The intrinsics of AVX-512 F, BW, CD, DQ and VL. */
export function avx512(): Intrinsic[] {
  const listing = new Listing();
  for (const list of [listIntegers, listAccesses, listArithmetic, listSpecials, listConversions]) list(listing);
  return [...listing.records, ...blendLow()];
}
