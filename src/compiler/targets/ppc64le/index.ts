import type { Target } from '../../codegen/target';

export const ppc64leTargets: readonly Target[] = [];
