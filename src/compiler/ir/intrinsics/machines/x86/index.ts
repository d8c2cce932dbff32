/** x86's intrinsics, as far as x86-64-v4. */

import type { Intrinsic } from '../../record';
import { avx512 } from './avx512';
import { conversions } from './conversions';
import { floats } from './floats';
import { integers } from './integers';
import { masks } from './masks';
import { memory } from './memory';
import { permutes } from './permutes';
import { retired } from './retired';
import { scalars } from './scalars';
import { strings } from './strings';

export const x86Intrinsics = (): Intrinsic[] =>
  [masks, memory, integers, permutes, floats, conversions, scalars, strings, retired, avx512].flatMap((list) => list());
