// The harness's targets that have a SIMD header to sweep.
import { TARGETS as HARNESS_TARGETS } from '../../conformance/lib/targets.mjs';

/** @typedef {import('../../conformance/lib/targets.mjs').Target} Target */

export const HEADERS = { x86_64: 'immintrin.h', aarch64: 'arm_neon.h', ppc64le: 'altivec.h' };

export const TARGETS = HARNESS_TARGETS.filter(
  ({ name, architecture }) => architecture in HEADERS && name !== 'aarch64-sve',
);
export const DEFAULT_TARGETS = TARGETS.filter(({ name }) => name !== 'x86_64-avx512');

export function clang(/** @type {Target} */ target) {
  const flags = ['-ffp-contract=off', '-ffreestanding', '-nostdlibinc', '-fno-crash-diagnostics'];
  return ['clang-22', `--target=${target.triple}`, ...target.clangFlags, ...flags];
}
