/** Brings intrinsics of older versions to the form that they have in LLVM 22. */
import { type Attributes, alignAttribute, noAttributes } from '../attributes';
import { booleanConstant, isZero, poison } from '../constants';
import { IrFunction } from '../function';
import { intrinsicNamed, intrinsicOf, mangledIntrinsicName } from '../intrinsics';
import type { Module } from '../module';
import { type FunctionType, functionType, i1 } from '../types';
import type { Value } from '../values';

interface DroppedParameter {
  readonly name: RegExp;
  /** How many parameters the old form has. */
  readonly count: number;
  readonly index: number;
  /** If it was an alignment, the arguments that now carry it as an attribute. */
  readonly aligns: readonly number[];
}

export interface IntrinsicUpgrade {
  readonly oldSignature: FunctionType;
  readonly callee: IrFunction;
  readonly dropped: DroppedParameter | undefined;
}

const droppedParameters: readonly DroppedParameter[] = [
  { name: /^masked\.(load|gather)$/, count: 4, index: 1, aligns: [0] },
  { name: /^masked\.(store|scatter)$/, count: 4, index: 2, aligns: [1] },
  { name: /^mem(cpy|move)$/, count: 5, index: 3, aligns: [0, 1] },
  { name: /^memset$/, count: 5, index: 3, aligns: [0] },
  { name: /^lifetime\./, count: 2, index: 0, aligns: [] },
];

/** Those whose names spell other types than they did. */
const RESPELLED =
  /^llvm\.(masked\.(?:load|store|gather|scatter)|mem(?:cpy|move|set)(?!\.inline|\.element)|lifetime\.(?:start|end)|va_(?:start|end|copy)|stacksave|vector\.reduce\.[a-z]+)(?:\.|$)/;
const GRADUATED =
  /^llvm\.experimental\.(?=stepvector|vector\.(?:reduce|insert|extract\.n?x?v\d|reverse|splice|(?:de)?interleave|partial))/;

export function isIntrinsicName(name: string): boolean {
  return name.startsWith('llvm.');
}

/** Whether it is overloaded on its result alone, and written without the type that its name should spell. */
export function lacksTypeSuffix(name: string): boolean {
  return String(intrinsicNamed(name.slice('llvm.'.length))?.signature.overloads) === '0';
}

/** Finds or adds the declaration that stands for the one in the text. */
export function upgradeDeclaration(module: Module, oldName: string, oldSignature: FunctionType): IntrinsicUpgrade {
  let name = oldName.replace(GRADUATED, 'llvm.').replace('.reduce.v2.', '.reduce.');
  const base = RESPELLED.exec(name)?.[1];
  const count = oldSignature.parameters.length;
  const dropped = base ? droppedParameters.find((rule) => rule.count === count && rule.name.test(base)) : undefined;
  const parameters = withoutDropped(oldSignature.parameters, dropped);
  if (name.startsWith('llvm.objectsize.')) while (parameters.length < 4) parameters.push(i1);
  if (/^llvm\.ct[lt]z(\.|$)/.test(name) && parameters.length === 1) parameters.push(i1);
  const signature = functionType(oldSignature.result, parameters, oldSignature.variadic);

  if (base && parameters.length >= leastParameters(base)) name = mangledIntrinsicName(base, signature);
  else name = name.replace(/(\.(?:(?:nx)?v\d+)?p\d+)(?:s_.*s$|[a-z]\w*)/g, '$1');

  const existing = module.globals.get(name);
  const callee = existing?.kind === 'function' ? existing : new IrFunction(name, signature, module);
  module.globals.set(name, callee);
  return { oldSignature, callee, dropped };
}

/** How many parameters it takes to spell the name. A declaration with fewer is left for the verifier to refuse. */
function leastParameters(base: string): number {
  if (base.startsWith('mem') || base.startsWith('masked')) return 3;
  return base === 'stacksave' ? 0 : /\.f(add|mul)$/.test(base) ? 2 : 1;
}

export function withoutDropped<T>(items: readonly T[], dropped: DroppedParameter | undefined): T[] {
  return items.filter((_, index) => index !== dropped?.index);
}

/** Edits both lists in place. */
export function upgradeArguments({ callee, dropped }: IntrinsicUpgrade, args: Value[], attributes: Attributes[]): void {
  if (dropped) {
    const [operand] = args.splice(dropped.index, 1);
    attributes.splice(dropped.index, 1);
    const bytes = operand.kind === 'int' ? Number(operand.bits) : 0;
    for (const index of Number.isInteger(Math.log2(bytes)) ? dropped.aligns : []) {
      attributes[index] = attributes[index].filter(({ name }) => name !== 'align').concat(alignAttribute(bytes));
    }
  }
  while (args.length < callee.signature.parameters.length) {
    args.push(booleanConstant(false));
    attributes.push(noAttributes);
  }
}

/** A lifetime marker now names its `alloca` itself, where it used to name a cast of it. One of anything else says nothing. */
export function upgradeLifetimeMarkers(fn: IrFunction): void {
  for (const call of fn.findAll('call')) {
    if (!intrinsicOf(call)?.lifetime || call.operands.length !== 2) continue;
    let object = call.operands[0];
    // Bounded, since unreachable code may hold a cycle of casts.
    for (let step = 0; step < 16 && object.kind === 'instruction'; step++) {
      const isSameAddress =
        object.opcode === 'bitcast' || (object.opcode === 'getelementptr' && object.operands.slice(1).every(isZero));
      if (isSameAddress) object = object.operands[0];
    }
    const isAlloca = object.kind === 'instruction' && object.opcode === 'alloca';
    call.setOperand(0, isAlloca ? object : poison(call.operands[0].type));
  }
}
