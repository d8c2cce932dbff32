/** Loads every target, for whatever must compile without waiting: the library, the command line and tests. */

import type { Target } from '../codegen/target';
import { targets as aarch64 } from './aarch64';
import { targets as armv7 } from './armv7';
import { targets as i686 } from './i686';
import { addTargets } from './loaded';
import { targets as ppc64le } from './ppc64le';
import { targets as riscv64 } from './riscv64';
import { targets as wasm32 } from './wasm32';
import { targets as x8664 } from './x86_64';

export const targets: readonly Target[] = [...ppc64le, ...aarch64, ...x8664, ...riscv64, ...wasm32, ...armv7, ...i686];

addTargets(targets);
