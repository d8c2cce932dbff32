import type { Target } from '../../codegen/target';

export const aarch64Targets: readonly Target[] = [];
