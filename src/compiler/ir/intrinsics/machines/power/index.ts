/**
 * POWER's intrinsics, which `<altivec.h>` is made of. Each takes its instruction's own operands, so on a little-endian
 * machine the manual's first element is the last lane.
 */
import type { Intrinsic } from '../../record';
import { compares } from './compares';
import { cryptography } from './crypto';
import { decimals } from './decimal';
import { floats } from './floats';
import { integers } from './integers';
import { accesses } from './memory';
import { permutes } from './permutes';

export const powerIntrinsics = (): Intrinsic[] =>
  [accesses, integers, compares, permutes, floats, cryptography, decimals].flatMap((list) => list());
