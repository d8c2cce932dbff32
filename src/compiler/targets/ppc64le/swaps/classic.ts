/**
 * LLVM's algorithm (PPCVSXSwapRemoval): a web works wholly on swapped values, or is left as it is.
 * It adjusts splats and `xxpermdi`, and lets a scalar in by a widening copy. Any other obstacle rejects the web.
 */
import { COPY, type MachineFunction } from '../../../codegen/machine';
import type { Model, Setting } from './model';
import { type Obstacle, obstacleOf } from './obstacles';
import type { Member, Web } from './web';

const ADJUSTED = /^(v|xx)splt[bhwd]$|^xxpermdi$|^xxmrg[hl]d$/;

/** These are safe, but LLVM lists them as lane-sensitive, and the comparison should be with what it does. */
const DISTRUSTED = /^v(rl|mul[eo]|sum[24]|gbbd|pmsum|sbox|n?cipher|shasigma)/;

/** A double from an argument or from memory, on its way into a vector. */
const isWideningCopy = ({ row, inputs }: Member): boolean =>
  inputs.length === 0 && (row === COPY || row?.effect === 'load');

function rejectionAt(member: Member, fn: MachineFunction): Obstacle | undefined {
  const { role, mnemonic, inputs, readers } = member;
  switch (role) {
    case 'swap':
      return sharedSwap(member);
    case 'independent':
      return DISTRUSTED.test(mnemonic)
        ? { member, code: 'lane-sensitive', clause: `LLVM lists ${mnemonic} as lane-sensitive` }
        : undefined;
    case 'permute':
      return ADJUSTED.test(mnemonic) || member.row?.lanes === 'independent' ? undefined : obstacleOf(member, fn);
    case 'scalar':
      return isWideningCopy(member) ? undefined : obstacleOf(member, fn);
    case 'load':
    case 'constant': {
      const other = readers.find(({ reader }) => reader.role !== 'swap')?.reader;
      return other && { member, code: 'load-without-swap', clause: `lxvd2x feeds ${other.mnemonic}, not a swap` };
    }
    case 'store': {
      const { source } = inputs[0];
      if (source.role !== 'swap')
        return { member, code: 'store-without-swap', clause: `stxvd2x is fed by ${source.mnemonic}, not by a swap` };
      return undefined;
    }
    default:
      return obstacleOf(member, fn);
  }
}

/** Removing such a swap for the store's sake would also remove it for the other. */
function sharedSwap(member: Member): Obstacle | undefined {
  const { readers, inputs } = member;
  if (!readers.some(({ reader }) => reader.role === 'store')) return undefined;
  const other =
    inputs[0].source.role === 'load' ? inputs[0].source : readers.find(({ reader }) => reader.role !== 'store')?.reader;
  return other && { member, code: 'swap-shared', clause: `the swap before stxvd2x also serves ${other.mnemonic}` };
}

const MAX_REJECTIONS = 20;

/** The web is accepted if there is none. */
export function rejectionsOf({ members }: Web, fn: MachineFunction): Obstacle[] {
  const rejections: Obstacle[] = [];
  for (const member of members) {
    const rejection = rejectionAt(member, fn);
    if (rejection && rejections.push(rejection) === MAX_REJECTIONS) break;
  }
  return rejections;
}

/** Everything between the loads and the stores is swapped. */
export function classicSetting(model: Model): Setting {
  const setting = model.switchCosts.map((cost): number => (cost === 0 ? 1 : 0));
  for (const member of model.web.members)
    if (member.role === 'constant' && member.switch >= 0) setting[member.switch] = 0;
  return setting;
}

/** The swaps that go from an accepted web. */
export function isMemorySwap({ inputs, readers }: Member): boolean {
  const { role } = inputs[0].source;
  return role === 'load' || role === 'constant' || readers.some(({ reader }) => reader.role === 'store');
}
