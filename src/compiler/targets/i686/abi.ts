/** The System V ABI for i386, as LLVM applies it to IR types. */

import { address } from '../../codegen/machine';
import type { Reg } from '../../codegen/registers';
import type { Abi, AbiValue, Assignment, Convention, Location, Placement, Signature } from '../../codegen/target';
import { alignTo, DataLayout } from '../../ir/data-layout';
import type { Type } from '../../ir/types';
import { nextInList } from '../pointer-list';
import { RAX, RBP, RBX, RCX, RDI, RDX, RSI, RSP, ST0, ST1, vectorRegisters } from '../x86_64/registers';

const WORD = 4;
const VECTOR_BYTES = 16;
const vectorArguments = vectorRegisters.slice(0, 3);
const isQuad = ({ text }: Type): boolean => text === 'i128' || text === 'fp128';

function assignArguments(values: readonly AbiValue[], isVariadic: boolean): Assignment {
  const used = { general: 0, vector: 0, stack: 0 };
  const onStack = (bytes: number, align: number): number => {
    const offset = alignTo(used.stack, Math.max(align, WORD));
    used.stack = offset + alignTo(bytes, WORD);
    return offset;
  };
  const place = ({ type, parts, byval, leaves }: AbiValue): Placement => {
    if (byval)
      return {
        locations: [],
        copy: { offset: onStack(byval.bytes, byval.isAlignStated ? byval.align : WORD), registers: [] },
      };
    return {
      locations: parts.map(({ isVector, bits }, part): Location => {
        const isInRegister = isVector && !isVariadic && used.vector < vectorArguments.length;
        if (isInRegister) return { part, reg: vectorArguments[used.vector++] };
        const isHalfWord = leaves[part].kind === 'float' && leaves[part].bits === 16;
        return {
          part,
          offset: onStack(bits / 8, isVector || (part === 0 && isQuad(type)) ? VECTOR_BYTES : WORD),
          isHalfWord,
        };
      }),
    };
  };
  const placements = values.map(place);
  return { placements, stackBytes: used.stack, used };
}

function assignResult({ parts, leaves }: AbiValue): Reg[] | undefined {
  const [general, stacked, vector] = [[RAX, RDX, RCX], [ST0, ST1], vectorRegisters.slice(0, 4)];
  const registers = parts.map(({ isVector, isFloat }, part) => {
    const isHalf = leaves[part].kind === 'float' && leaves[part].bits === 16;
    return (isVector || isHalf ? vector : isFloat ? stacked : general).shift();
  });
  return registers.includes(undefined) ? undefined : (registers as Reg[]);
}

function unlikeLlvm({ values, result }: Signature, convention: Convention): string | undefined {
  if (result.scalars.some(({ text }) => text === 'x86_fp80')) return 'an x86_fp80 as a result';
  return convention === 'fast' && values.length + result.parts.length > 0 ? "values by 'fastcc'" : undefined;
}

export const abi: Abi = {
  assignArguments,
  assignResult,
  unlikeLlvm,
  layout: new DataLayout('e-p:32:32-i128:128-f64:32:64-f80:32'),

  unsupported: /^(x86_\w+cc|inreg)$/,
  resultStack: [ST0, ST1],
  sretResult: RAX,
  extendsTo: 32,
  mayReturnUnextended: true,
  passesQuadAsInteger: true,
  preservedBytes: (reg) => ([RSP, RBX, RSI, RDI, RBP].includes(reg) ? Number.POSITIVE_INFINITY : 0),
  stackPointer: RSP,
  argumentAreaOffset: 0,
  returnAddressBytes: WORD,
  vaListBytes: WORD,
  exceptionRegisters: [RAX, RDX],
  saveVariadicRegisters: (_, { used }) =>
    address({ slot: { area: 'incoming', bytes: WORD, align: WORD, offset: used.stack } }),
  nextVariadicAddress: nextInList((type) => (type.kind === 'vector' || isQuad(type) ? VECTOR_BYTES : WORD)),
};
