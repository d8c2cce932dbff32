/**
 * x86-64 passes two floats of a struct as one `<2 x float>`. Once the call is inlined, each is best loaded and stored by
 * itself, so that the loop around them is scalar code, which can be vectorised.
 */
import { alignmentAtOffset } from '../../analysis/dereferenceable';
import type { Builder } from '../../ir/builder';
import { poison } from '../../ir/constants';
import { isSimpleAccess } from '../../ir/effects';
import { attach, attachment } from '../../ir/metadata/node';
import { Flag } from '../../ir/opcodes';
import { f32, type Type, voidType } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { Rule, RuleSet } from './match';
import { traceLane } from './vector';

const isPair = (type: Type) => type.kind === 'vector' && type.element === f32 && type.lanes === 2 && !type.scalable;

function accessLanes(
  access: Instruction,
  b: Builder,
  build: (lane: number, address: Value, align: number) => Instruction,
): Instruction[] {
  return [0, 1].map((lane) => {
    const address = b.offset(access.operands.at(-1) as Value, 4 * lane, Flag.inbounds);
    const scalar = build(lane, address, alignmentAtOffset(access.align, 4 * lane));
    attach(scalar, 'tbaa', attachment(access, 'tbaa'));
    return scalar;
  });
}

const loadApart: Rule = (load, b) => {
  if (!isPair(load.type) || !isSimpleAccess(load)) return undefined;
  if (load.hasUser(({ opcode, operands }) => opcode !== 'extractelement' || operands[1].kind !== 'int'))
    return undefined;
  const lanes = accessLanes(load, b, (_, address, align) => b.load(f32, address, align));
  return lanes.reduce((pair: Value, scalar, lane) => b.insertElement(pair, scalar, lane), poison(load.type));
};

const storeApart: Rule = (store, b) => {
  const pair = asOpcode(store.operands[0], 'insertelement');
  if (!pair || !isPair(pair.type) || !isSimpleAccess(store)) return undefined;
  const scalars = [0, 1].flatMap((lane) => traceLane(pair, lane).scalar ?? []);
  if (scalars.length < 2 || scalars.some((scalar) => asOpcode(scalar, 'extractelement'))) return undefined;
  accessLanes(store, b, (lane, address, align) => b.store(scalars[lane], address, align));
  return poison(voidType);
};

export const pairRules: RuleSet = { load: [loadApart], store: [storeApart] };
