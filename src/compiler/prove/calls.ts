/** Calls of intrinsics and of the C library, as terms. Most intrinsics are followed through their portable form. */
import { portableBody } from '../exec/ir/routine';
import { assumedPromises } from '../exec/ir/value-promises';
import { libmFunction, mathFunction, mathNameOf } from '../exec/math';
import { Builder } from '../ir/builder';
import type { IrFunction } from '../ir/function';
import { intrinsicName, intrinsicNamed, type PortableForm, reductionFunction } from '../ir/intrinsics';
import { asMaskedCall } from '../ir/masked';
import { elementOf } from '../ir/types';
import type { Instruction, Value } from '../ir/values';
import type { Activation } from './executor';
import { chooseLane, encodingOf, fuses, poisonedIf, regroup, type SymbolicLane, type SymbolicValue } from './lanes';
import { breaks, lanewise, widthOf } from './operations';
import type { Side } from './side';
import { no, not, or, resize, signOf, substitute, Unprovable } from './terms';

const bodies = new WeakMap<Instruction, IrFunction>();

function bodyOf(call: Instruction, form: PortableForm): IrFunction {
  let known = bodies.get(call);
  if (!known) {
    const { body, result } = portableBody(call, form, call.block.parent);
    Builder.atEnd(body.entry).ret(result);
    known = body;
    bodies.set(call, body);
  }
  return known;
}

const libraryBlocks = new Map<string, 'copy' | 'move' | 'fill'>([
  ['memcpy', 'copy'],
  ['memmove', 'move'],
  ['memset', 'fill'],
]);

/** The original may fuse each `llvm.fmuladd` or not, so it does as the rewrite does with the same operands. */
function settleFusion({ multiplyAdds, toCopy }: Side, lane: SymbolicLane): SymbolicLane {
  const { bits, poison } = lane;
  multiplyAdds.add(bits);
  if (!toCopy || toCopy.has(bits) || bits.op !== 'ite' || bits.args[0] !== fuses()) return lane;
  const [, fused, unfused] = bits.args;
  const chosen = toCopy.has(fused) ? fused : unfused;
  return { bits: chosen, poison: substitute([poison], new Map([[bits, chosen]]))[0] };
}

/** For a callee that the module does not define. */
export function callOutside(
  frame: Activation,
  call: Instruction,
  callee: string,
  args: readonly SymbolicValue[],
): SymbolicValue {
  const { side, path } = frame;
  const { layout } = side.image.module;
  const { type, flags } = call;
  const isLibm = libmFunction(callee, layout)?.signature === call.call?.type;
  const name = isLibm ? mathNameOf(callee) : intrinsicName(call);
  const record = name === undefined ? undefined : intrinsicNamed(name);
  const argumentOf = (value: Value) => args[call.args.indexOf(value)] ?? frame.evaluate(value);

  if (record?.effects.returns === false || callee === 'abort') {
    side.exits.push(path.guard);
    path.guard = no;
    return [];
  }
  if (name === 'assume') {
    side.undefinedIf(path, or(args[0][0].poison, not(args[0][0].bits)));
    for (const { operand, promise } of assumedPromises(call)) {
      if (!promise) throw new Unprovable('an `llvm.assume` says what the prover does not understand');
      const [{ bits, poison }] = frame.evaluate(call.operands[operand]);
      side.undefinedIf(path, or(poison, breaks(side, promise, elementOf(call.operands[operand].type), bits)));
    }
    return [];
  }
  if (record?.lifetime) {
    for (const { object } of side.setting.objects.trace(args[0][0].bits) ?? [])
      if (object.kind === 'local') path.memory.delete(object);
    return [];
  }
  const block = record?.block ?? libraryBlocks.get(callee);
  if (block) {
    const [[to], [from], [length]] = args;
    frame
      .accessesOf(call)
      .block(block, to, block === 'fill' ? { ...from, bits: resize(from.bits, 8) } : from, length, call);
    return type.kind === 'void' ? [] : [to];
  }
  const masked = asMaskedCall(call);
  if (masked && 'address' in masked) return frame.accessesOf(call).masked(masked, argumentOf);
  if (masked) {
    const states = argumentOf(masked.mask).map(({ bits, poison }) => ({ bits: signOf(bits), poison }));
    if (masked.kind === 'query')
      return regroup(states, states.length).map((lane) => ({ ...lane, bits: resize(lane.bits, widthOf(side, type)) }));
    const [ifOn, ifOff] = [masked.ifOn, masked.ifOff].map(argumentOf);
    return states.map(({ bits, poison }, lane) => poisonedIf(chooseLane(bits, ifOn[lane], ifOff[lane]), poison));
  }
  if (name === undefined) throw new Unprovable(`what @${callee} does is not known`);
  if (record?.portable && !encodingOf(`llvm.${name}`)) return frame.call(bodyOf(call, record.portable), args);

  const step = record?.reduces;
  const fold = step
    ? reductionFunction(name, type, flags, layout)
    : args.length > 0 && mathFunction(name, call.args[0].type, type, flags, layout);
  if (!fold) throw new Unprovable(`the prover does not know @${callee}`);
  const types = { flags, source: elementOf(call.args[0].type), result: elementOf(type) };
  // Whether `fmuladd` is fused is open even for constants.
  if (name === 'fma' || name === 'fmuladd')
    return lanewise(side, { name: `llvm.${name}`, ...types }, undefined, args).map((lane) => settleFusion(side, lane));
  if (!step) return lanewise(side, { name: `llvm.${name}`, ...types }, fold, args);
  const operation = { name: intrinsicNamed(step) ? `llvm.${step}` : step, ...types };
  return [args.flat().reduce((total, lane) => lanewise(side, operation, fold, [[total], [lane]])[0])];
}
