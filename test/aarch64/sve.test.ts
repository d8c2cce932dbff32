import { expect, it } from 'vitest';
import { canRun } from '../support/toolchain';
import { differingCases } from './compare';
import { scalableCases } from './scalable-cases';

const target = 'aarch64-sve';

it.runIf(canRun(target))('scalable vectors compute what LLVM computes, at 128, 256 and 512 bits', () => {
  expect(differingCases(target, scalableCases)).toEqual([]);
});
