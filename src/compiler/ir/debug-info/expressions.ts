/**
 * Spells values as the source would, from the names and types of its variables.
 *
 *   %p = load ptr, ptr %a.addr;  %q = getelementptr float, ptr %p, i64 %i;  load float, ptr %q   =>   a[i]
 */
import { isConstant, signedValue } from '../constants';
import type { DataLayout } from '../data-layout';
import { intrinsicName } from '../intrinsics';
import { asNode, attachment, literalText, type MetadataNode } from '../metadata/node';
import { type GlobalValue, isGlobal } from '../module';
import { isCast, type Opcode } from '../opcodes';
import { printConstant } from '../printer/constants';
import type { Type } from '../types';
import type { Instruction, Value } from '../values';

export interface Spelling {
  readonly text: string;
  /** The value is the address of what `text` names, as a variable's `alloca` is. */
  readonly isPlace?: boolean;
  /** It needs brackets as an operand. */
  readonly isCompound?: boolean;
  /** The debug type of what `text` names. */
  readonly type?: MetadataNode;
}

/** Such as the `__begin1` of a range-based `for`. */
export const MADE_UP_NAME = /\b__/;

const UNKNOWN = '…';
const MAX_OPERAND_LENGTH = 28;
const MAX_TYPE_DEPTH = 50;

const operators: Partial<Record<Opcode, string>> = {
  ...{ add: '+', fadd: '+', sub: '-', fsub: '-', mul: '*', fmul: '*', sdiv: '/', udiv: '/', fdiv: '/' },
  ...{ srem: '%', urem: '%', shl: '<<', lshr: '>>', ashr: '>>', and: '&', or: '|', xor: '^' },
};
const relations: Readonly<Record<string, string>> = { eq: '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=' };

/** What the debug information calls a function or a variable. */
export function sourceNameOf(global: GlobalValue): string | undefined {
  return describedBy(global)?.string('name');
}

function describedBy(global: GlobalValue): MetadataNode | undefined {
  if (global.kind === 'function') return attachment(global, 'dbg');
  return global.kind === 'variable' ? attachment(global, 'dbg')?.node('var') : undefined;
}

/** Without typedefs and qualifiers. */
export function plainType(start: MetadataNode | undefined): MetadataNode | undefined {
  let type = start;
  for (let depth = 0; /typedef|const|volatile|restrict|atomic/.test(tagOf(type)) && depth < MAX_TYPE_DEPTH; depth++)
    type = type?.node('baseType');
  return type;
}

export const tagOf = (type: MetadataNode | undefined): string => literalText(type?.field('tag')) ?? '';

export class Speller {
  readonly spellings = new Map<Value, Spelling>();

  constructor(private readonly layout: DataLayout) {}

  /** Call it in the order of the text, once the variables are in `spellings`. */
  spell(instruction: Instruction): Spelling | undefined {
    const spelling = this.spellings.get(instruction) ?? this.derive(instruction);
    if (spelling) this.spellings.set(instruction, spelling);
    return spelling;
  }

  of(value: Value): Spelling | undefined {
    if (!isConstant(value)) return this.spellings.get(value);
    if (isGlobal(value)) {
      return { text: sourceNameOf(value) ?? value.name, isPlace: true, type: describedBy(value)?.node('type') };
    }
    if (value.kind === 'expression') return value.opcode === 'getelementptr' ? this.element(value) : undefined;
    if (value.kind === 'int') return { text: String(signedValue(value)) };
    const number = value.kind === 'float' ? Number(printConstant(value).replace(/^0x.*/, '?')) : Number.NaN;
    return Number.isNaN(number) ? undefined : { text: String(number) };
  }

  private derive(instruction: Instruction): Spelling | undefined {
    const { opcode, operands, predicate } = instruction;
    if (opcode === 'load') {
      const place = this.pointee(operands[0]);
      if (!place) return undefined;
      // A reference is used as the thing that it refers to.
      const type = plainType(place.type);
      if (tagOf(type).includes('reference')) return { ...place, type: type?.node('baseType') };
      return { ...place, isPlace: false };
    }
    if (opcode === 'store') return this.pointee(operands[1]);
    if (opcode === 'getelementptr') return this.element(instruction);
    if (opcode === 'call') return this.call(instruction);
    if (isCast(opcode) || opcode === 'freeze') return this.of(operands[0]);
    if (opcode === 'fneg') return { text: `-${this.operand(operands[0])}` };
    const operator = predicate ? relations[predicate.slice(-2)] : operators[opcode];
    return operator ? this.compound(this.operand(operands[0]), operator, this.operand(operands[1])) : undefined;
  }

  private compound(left: string, operator: string, right: string): Spelling | undefined {
    if (left === UNKNOWN && right === UNKNOWN) return undefined;
    return { text: `${left} ${operator} ${right}`, isCompound: true };
  }

  private bare(value: Value): string {
    const text = this.of(value)?.text;
    return text === undefined || text.length > MAX_OPERAND_LENGTH ? UNKNOWN : text;
  }

  private operand(value: Value): string {
    const text = this.bare(value);
    return text !== UNKNOWN && this.of(value)?.isCompound ? `(${text})` : text;
  }

  private pointee(pointer: Value): Spelling | undefined {
    const spelling = this.of(pointer);
    if (!spelling || spelling.isPlace) return spelling;
    return { text: `*${this.operand(pointer)}`, isPlace: true, type: plainType(spelling.type)?.node('baseType') };
  }

  private call(call: Instruction): Spelling | undefined {
    const { callee, args } = call;
    if (callee.kind !== 'function' || call.type.kind === 'void') return undefined;
    const name = intrinsicName(call) ?? sourceNameOf(callee) ?? callee.name;
    if (name === 'fmuladd') {
      return this.compound(this.operand(args[2]), '+', `${this.operand(args[0])} * ${this.operand(args[1])}`);
    }
    if (name === 'threadlocal.address') return this.of(args[0]);
    const list = args.map((argument) => this.bare(argument));
    const subprogram = attachment(callee, 'dbg');
    const result = plainType(asNode(subprogram?.node('type')?.node('types')?.operands[0]));
    const isPlace = tagOf(result).includes('reference');
    const type = isPlace ? result?.node('baseType') : result;
    if (name === 'operator[]' && list.length === 2) return { text: `${list[0]}[${list[1]}]`, isPlace, type };
    if (name === 'operator*' && list.length === 1) return { text: `*${list[0]}`, isPlace, type };
    const isMethod =
      list.length > 0 && subprogram?.node('scope')?.tag === 'DICompositeType' && this.of(args[0])?.isPlace;
    const head = (isMethod ? `${list.shift()}.` : '') + name.replace(/(?<=\w)<.*/, '');
    return { text: `${head}(${list.length > 3 ? UNKNOWN : list.join(', ')})`, isPlace, type };
  }

  private element(gep: { readonly operands: readonly Value[]; readonly elementType?: Type }): Spelling | undefined {
    const [base, first, ...others] = gep.operands;
    const pointer = this.of(base);
    const place = this.pointee(base);
    if (!pointer || !place || !first) return place;
    let text = this.operand(base);
    let { type } = place;
    let dot = pointer.isPlace ? '.' : '->';
    const staysPut = first.kind === 'int' && first.bits === 0n && others.length > 0;
    if (!staysPut) {
      text = `${text.replace(/\[0\]$/, pointer.isPlace ? '' : '$&')}[${this.bare(first)}]`;
      dot = '.';
    }
    let aggregate = gep.elementType;
    for (const index of others) {
      if (aggregate?.kind === 'struct' && index.kind === 'int') {
        const field = Number(index.bits);
        const member = memberAt(type, 8 * this.layout.structLayout(aggregate).offsets[field]);
        text += dot + (member?.string('name') ?? UNKNOWN);
        type = member?.node('baseType');
        aggregate = aggregate.fields[field];
      } else {
        text += `[${this.bare(index)}]`;
        aggregate = aggregate?.kind === 'array' ? aggregate.element : undefined;
        // One debug type stands for all the dimensions of an array.
        if (aggregate?.kind !== 'array') type = plainType(type)?.node('baseType');
      }
      dot = '.';
    }
    return { text: text.replace(/^this->/, ''), isPlace: true, type };
  }
}

function memberAt(struct: MetadataNode | undefined, bitOffset: number): MetadataNode | undefined {
  const members = plainType(struct)?.node('elements')?.operands.map(asNode);
  return members?.find(
    (member) => tagOf(member) === 'DW_TAG_member' && member?.number('size') && member.number('offset') === bitOffset,
  );
}
