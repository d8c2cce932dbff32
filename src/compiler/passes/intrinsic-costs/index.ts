/** Says which of another machine's intrinsics are dear on this target. It changes nothing. */
import { isConstant } from '../../ir/constants';
import { intrinsicOf, machineOf } from '../../ir/intrinsics';
import { elementBits, holdsScalable, laneCount } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Capabilities, Price } from '../capabilities';
import type { FunctionPass } from '../pass';

/** For each register that its vectors fill here. On its own machine an intrinsic is mostly one instruction. */
const MOST_INSTRUCTIONS = 3;

function priceOfCall(call: Instruction, target: Capabilities): Price | undefined {
  return target.price(({ builder, varying, keep }) => {
    const operands = call.operands.map((operand) => (isConstant(operand) ? operand : varying(operand.type)));
    const copy = builder.insert(call.copy(operands));
    if (copy.type.kind !== 'void') keep(copy);
  });
}

function registersFilled({ type }: Value, { vectorBits }: Capabilities): number {
  const isWide = type.kind === 'vector' && type.element.kind !== 'pointer';
  return isWide ? Math.ceil((laneCount(type) * elementBits(type)) / vectorBits) : 1;
}

export const intrinsicCosts: FunctionPass = {
  name: 'intrinsic-costs',
  description: "Remarks on each of another machine's intrinsics that costs much more on this target.",
  remarkCodes: {
    'many-instructions': 'The target has no instruction for the intrinsic, and builds it from many others.',
    'lane-by-lane': 'The target cannot make this masked access at once, so it tests and moves each lane.',
  },
  run(fn, { target, remarks }) {
    const seen = new Set<string>();
    for (const call of fn.findAll('call')) {
      const record = intrinsicOf(call);
      if (!record?.portable || !machineOf(record)) continue;
      // The code generator refuses scalable vectors where it cannot compile them.
      if ([call, ...call.args].some(({ type }) => holdsScalable(type))) continue;
      const { name, effects } = record;
      const place = `${name} ${call.origin.lines}`;
      const isAccess = effects.reads || effects.writes;
      if (seen.has(place) || target.isAtHome(call)) continue;
      seen.add(place);
      const price = priceOfCall(call, target);
      const lacks = `${target.title} has no instruction for llvm.${name}`;
      const registers = Math.max(...[call, ...call.args].map((value) => registersFilled(value, target)));
      if (!price && isAccess) remarks.note(call, 'lane-by-lane', `${lacks}, so it goes lane by lane.`);
      else if (price && price.instructions > MOST_INSTRUCTIONS * registers)
        remarks.note(call, 'many-instructions', `${lacks}, so it takes about ${price.instructions} others.`);
    }
  },
};
