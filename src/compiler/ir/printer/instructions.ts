import type { Attributes } from '../attributes';
import type { Block } from '../function';
import { FAST_MATH_FLAGS, isBinary, isCast } from '../opcodes';
import type { Type } from '../types';
import type { CallSite, Instruction, Value } from '../values';
import { printConstant, printFlags } from './constants';
import type { MetadataPrinter } from './metadata';
import type { Namer } from './names';

/** How the parts that depend on their surroundings are printed. Attributes come with a space before each. */
export interface Style {
  readonly name: Namer;
  readonly metadata?: MetadataPrinter;
  readonly valueAttributes: (attributes: Attributes | undefined) => string;
  readonly functionAttributes: (attributes: Attributes | undefined) => string;
}

export function printOperand(value: Value, style: Style): string {
  if (value.kind === 'metadata' && value.node && style.metadata) return style.metadata.reference(value.node);
  return value.kind === 'instruction' || value.kind === 'argument' ? style.name(value) : printConstant(value);
}

function typed(value: Value, style: Style): string {
  return `${value.type.text} ${printOperand(value, style)}`;
}

function typedList(values: readonly Value[], style: Style): string {
  return values.map((value) => typed(value, style)).join(', ');
}

function labels(blocks: readonly Block[], style: Style): string {
  return blocks.map((block) => `label ${style.name(block)}`).join(', ');
}

/** Without its indentation and metadata. A `switch` has line breaks in it. */
export function printStatement(instruction: Instruction, style: Style): string {
  const operation = printOperation(instruction, style);
  return instruction.type.kind === 'void' ? operation : `${style.name(instruction)} = ${operation}`;
}

function isFloating(type: Type): boolean {
  if (type.kind === 'struct') return type.fields.length > 0 && type.fields.every(isFloating);
  return type.kind === 'vector' || type.kind === 'array' ? isFloating(type.element) : type.kind === 'float';
}

function printOperation(instruction: Instruction, style: Style): string {
  const { opcode, operands, targets, type, atomic } = instruction;
  const hasStrayFlags = instruction.has(FAST_MATH_FLAGS) && opcode !== 'fcmp' && !isFloating(type);
  const flags = printFlags(hasStrayFlags ? instruction.flags & ~FAST_MATH_FLAGS : instruction.flags);
  const head = opcode + flags;
  switch (opcode) {
    case 'load':
      return `load${atomic ? ' atomic' : ''}${flags} ${type.text}, ${typed(operands[0], style)}${access(instruction)}`;
    case 'store':
      return `store${atomic ? ' atomic' : ''}${flags} ${typedList(operands, style)}${access(instruction)}`;
    case 'cmpxchg':
      return `cmpxchg${atomic?.weak ? ' weak' : ''}${flags} ${typedList(operands, style)}${access(instruction)}`;
    case 'atomicrmw':
      return `${head} ${atomic?.operation} ${typedList(operands, style)}${access(instruction)}`;
    case 'fence':
      return `fence${ordering(instruction)}`;
    case 'alloca':
      return printAlloca(instruction, style);
    case 'getelementptr':
      return `${head} ${instruction.elementType?.text}, ${typedList(operands, style)}`;
    case 'icmp':
    case 'fcmp':
      return `${head} ${instruction.predicate} ${typed(operands[0], style)}, ${printOperand(operands[1], style)}`;
    case 'phi':
      return `${head} ${type.text} ${printIncoming(instruction, style)}`;
    case 'shufflevector':
      return `${head} ${typedList(operands, style)}, ${printMask(instruction)}`;
    case 'extractvalue':
    case 'insertvalue':
      return `${head} ${typedList(operands, style)}, ${instruction.indices.join(', ')}`;
    case 'va_arg':
      return `va_arg ${typed(operands[0], style)}, ${type.text}`;
    case 'call':
    case 'invoke':
    case 'callbr':
      return printCall(instruction, head, style);
    case 'ret':
      return operands.length === 0 ? 'ret void' : `ret ${typed(operands[0], style)}`;
    case 'br':
      return `br ${operands.length > 0 ? `${typed(operands[0], style)}, ` : ''}${labels(targets, style)}`;
    case 'switch': {
      const [first, ...cases] = operands.map((value, at) => `${typed(value, style)}, label ${style.name(targets[at])}`);
      return `switch ${first} [${cases.map((line) => `\n    ${line}`).join('')}\n  ]`;
    }
    case 'indirectbr':
      return `indirectbr ${typed(operands[0], style)}, [${labels(targets, style)}]`;
    case 'unreachable':
      return opcode;
    default:
      if (isBinary(opcode)) return `${head} ${typed(operands[0], style)}, ${printOperand(operands[1], style)}`;
      if (isCast(opcode)) return `${head} ${typed(operands[0], style)} to ${type.text}`;
      return printExceptionHandling(instruction, style) ?? `${head} ${typedList(operands, style)}`;
  }
}

function ordering({ atomic }: Instruction): string {
  if (!atomic) return '';
  const scope = atomic.scope === undefined ? '' : ` syncscope("${atomic.scope}")`;
  return `${scope} ${atomic.ordering}${atomic.failureOrdering ? ` ${atomic.failureOrdering}` : ''}`;
}

function access(instruction: Instruction): string {
  return `${ordering(instruction)}, align ${instruction.align}`;
}

function printAlloca({ keywords, elementType, operands, align, type }: Instruction, style: Style): string {
  const count = operands.length > 0 ? `, ${typed(operands[0], style)}` : '';
  const space = type.kind === 'pointer' && type.addressSpace !== 0 ? `, addrspace(${type.addressSpace})` : '';
  return `${['alloca', ...keywords].join(' ')} ${elementType?.text}${count}, align ${align}${space}`;
}

const edgeCounts = new WeakMap<Instruction, { revision: number; counts: Map<Block, number> }>();

/** Counted once for a whole `switch`, not once for each phi that it leads to. */
function edgeCount(from: Block, to: Block | undefined): number {
  const { last, parent } = from;
  if (!last || !to || last.targets.length < 2) return 1;
  if (last.targets.length === 2) return last.targets[0] === last.targets[1] ? 2 : 1;
  let cached = edgeCounts.get(last);
  if (cached?.revision !== parent.controlFlowRevision) {
    cached = { revision: parent.controlFlowRevision, counts: new Map() };
    for (const target of last.targets) cached.counts.set(target, (cached.counts.get(target) ?? 0) + 1);
    edgeCounts.set(last, cached);
  }
  return cached.counts.get(to) ?? 1;
}

/** LLVM wants an entry for each edge. */
function printIncoming(phi: Instruction, style: Style): string {
  const entries = phi.incoming.map((from, index) => {
    const entry = `[ ${printOperand(phi.operands[index], style)}, ${style.name(from)} ]`;
    return entry + `, ${entry}`.repeat(edgeCount(from, phi.parent) - 1);
  });
  return entries.join(', ');
}

function printMask({ indices, type }: Instruction): string {
  const maskType = `<${type.kind === 'vector' && type.scalable ? 'vscale x ' : ''}${indices.length} x i32>`;
  if (indices.every((index) => index === 0)) return `${maskType} zeroinitializer`;
  if (indices.every((index) => index < 0)) return `${maskType} poison`;
  return `${maskType} <${indices.map((index) => `i32 ${index < 0 ? 'poison' : index}`).join(', ')}>`;
}

function printCall(instruction: Instruction, head: string, style: Style): string {
  const { args, callee, operands, targets, opcode } = instruction;
  const site = instruction.call as CallSite;
  const list = args.map((value, index) => {
    return `${value.type.text}${style.valueAttributes(site.argumentAttributes?.[index])} ${printOperand(value, style)}`;
  });
  if (site.tail === 'musttail' && instruction.parent?.parent.signature.variadic) list.push('...');

  let text = site.tail ? `${site.tail} ${head}` : head;
  if (site.convention) text += ` ${site.convention}`;
  text += style.valueAttributes(site.resultAttributes);
  if (callee.type.kind === 'pointer' && callee.type.addressSpace !== 0)
    text += ` addrspace(${callee.type.addressSpace})`;
  text += ` ${site.type.variadic ? site.type.text : site.type.result.text} ${printOperand(callee, style)}`;
  text += `(${list.join(', ')})${style.functionAttributes(site.attributes)}`;
  if (site.bundles?.length) {
    let end = args.length;
    const bundles = site.bundles.map(({ tag, count }) => {
      end += count;
      return `"${tag}"(${typedList(operands.slice(end - count, end), style)})`;
    });
    text += ` [ ${bundles.join(', ')} ]`;
  }
  if (opcode === 'call') return text;
  const others = labels(targets.slice(1), style);
  return `${text} to label ${style.name(targets[0])} ${opcode === 'invoke' ? `unwind ${others}` : `[${others}]`}`;
}

function printExceptionHandling(instruction: Instruction, style: Style): string | undefined {
  const { opcode, operands, targets, keywords } = instruction;
  const pad = (): string => printOperand(operands[0], style);
  const unwind = (blocks: readonly Block[]): string =>
    `unwind ${blocks.length > 0 ? labels(blocks, style) : 'to caller'}`;
  switch (opcode) {
    case 'landingpad': {
      const first = keywords.length - operands.length;
      const clauses = keywords.map((word, at) => (at < first ? word : `${word} ${typed(operands[at - first], style)}`));
      return `landingpad ${instruction.type.text} ${clauses.join(' ')}`;
    }
    case 'catchpad':
    case 'cleanuppad':
      return `${opcode} within ${pad()} [${typedList(operands.slice(1), style)}]`;
    case 'catchswitch': {
      const handlers = targets.length - keywords.length;
      return `catchswitch within ${pad()} [${labels(targets.slice(0, handlers), style)}] ${unwind(targets.slice(handlers))}`;
    }
    case 'catchret':
      return `catchret from ${pad()} to ${labels(targets, style)}`;
    case 'cleanupret':
      return `cleanupret from ${pad()} ${unwind(targets)}`;
    default:
      return undefined;
  }
}
