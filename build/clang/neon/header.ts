/** `arm_neon.h` for Armv8.0-A, which the browser's clang lacks. Its names and types are those of Arm's ACLE. */
import { inHeader } from './definitions.ts';
import { floats } from './floats.ts';
import { integers } from './integers.ts';
import { moves } from './moves.ts';
import { typeDefinitions } from './types.ts';

const OPENING = `/* Lanewise's arm_neon.h: the NEON intrinsics of Armv8.0-A. */
#ifndef __ARM_NEON_H
#define __ARM_NEON_H
#ifndef __aarch64__
#error "arm_neon.h is for AArch64"
#endif
#include <stdint.h>
#define __NEON static __inline__ __attribute__((__always_inline__, __nodebug__))
#define __LLVM __attribute__((__const__, __nothrow__, __nodebug__))
#define __NEON_CONSTANT(name, value, least, most) \\
  enum { name = (value) }; \\
  _Static_assert(name >= least && name <= most, "this argument must be from " #least " to " #most)`;

export const neonHeader = (): string =>
  [
    OPENING,
    ...typeDefinitions(),
    ...[moves, integers, floats].flatMap((list) => list().flatMap(inHeader)),
    '#undef __NEON\n#undef __LLVM\n#endif\n',
  ].join('\n');
