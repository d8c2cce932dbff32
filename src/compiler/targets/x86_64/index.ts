import type { Target } from '../../codegen/target';

export const x8664Targets: readonly Target[] = [];
