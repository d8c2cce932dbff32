/**
 * The table from which a personality learns what a function does with an exception, which the Itanium ABI calls its
 * language-specific data area (LSDA). C++, C and Rust all read GCC's format:
 *
 *   call sites   for each stretch of calls: its landing pad, if any, and its first action
 *   actions      chains of type ids to catch, filters (negative) and 0 for a cleanup
 *   types        a pointer for each type id, counted backwards from their end
 *   filters      lists of type ids, each ending in 0
 */

import type { ListingLine } from '../../ir/diagnostic';
import type { IrFunction } from '../../ir/function';
import { defaultLinkage, type GlobalValue, isLocal, type Module } from '../../ir/module';
import type { Action, Handler, MachineBlock, MachineFunction, MachineInstruction } from '../machine';
import type { Syntax } from '../target';
import { dataDirectives, directive, withComment } from './format';
import { sectionDirective, sections } from './linkage';
import { globalSymbol, LABEL_SUFFIX, linkerName, quoteSymbol } from './symbols';

/** DWARF's `DW_EH_PE_` encodings of an address. */
const Encoding = {
  omitted: '0xff',
  uleb128: '0x1',
  udata4: '0x3',
  relative: '0x1b',
  relativeIndirect: '0x9b',
  target2: '0x90',
} as const;

const label = (stem: string, number = 0): string => `.L${stem}${LABEL_SUFFIX}${number}`;
const hiddenLabel = (name: string): ListingLine => ({ text: `${name}:`, isDirective: true });
const lebBytes = (bits: number): number => Math.max(1, Math.ceil(bits / 7));
const ulebBytes = (value: number): number => lebBytes(32 - Math.clz32(value));
const slebBytes = (value: number): number => lebBytes(33 - Math.clz32(value < 0 ? ~value : value));

/** Calls that follow one another and fare alike. Even those without a pad need one, or the personality terminates. */
interface CallSite {
  readonly first: MachineInstruction;
  last: MachineInstruction;
  readonly pad: MachineBlock | undefined;
  /** One more than the offset of its first action, or 0 for none. */
  readonly action: number;
}

export class ExceptionTable {
  private readonly sites: CallSite[] = [];
  private readonly actions: string[] = [];
  private actionBytes = 0;
  private readonly chains = new Map<string, number>();
  private readonly filters: number[] = [];
  private readonly filterIds = new Map<string, number>();
  /** The site that the text has reached. */
  private next = 0;

  constructor(
    private readonly fn: MachineFunction,
    private readonly personality: GlobalValue,
    /** Under Arm's EHABI the table follows the frame's description, and names types directly, also in filters. */
    private readonly isIndexed = false,
  ) {
    for (const { instructions } of fn.blocks)
      for (const instruction of instructions) if (instruction.row.control === 'call') this.addCall(instruction);
  }

  /** Goes after `.cfi_startproc`. */
  opening(): ListingLine[] {
    if (this.isIndexed) return [hiddenLabel(label('begin'))];

    return [
      directive('.cfi_personality', `${Encoding.relativeIndirect}, ${referenceTo(this.personality)}`),
      directive('.cfi_lsda', `${Encoding.relative}, ${label('exception')}`),
      hiddenLabel(label('begin')),
    ];
  }

  /** These two are told of each instruction, in the order of the text. */
  before(instruction: MachineInstruction, lines: ListingLine[]): void {
    if (this.sites.at(this.next)?.first === instruction) lines.push(hiddenLabel(label('call', this.next)));
  }

  after(instruction: MachineInstruction, lines: ListingLine[]): void {
    if (this.sites.at(this.next)?.last === instruction) lines.push(hiddenLabel(label('returned', this.next++)));
  }

  /** In bytes, where each call site has three words and an action. That of the types counts from before the sites. */
  private fixedLengths(): Record<'sites' | 'types', number> {
    const sites = this.sites.reduce((sum, { action }) => sum + 12 + ulebBytes(action), 0);
    const numbers = this.actions.flatMap((record) => record.split(', ').map(Number));
    const actions = numbers.reduce((sum, number) => sum + slebBytes(number), 0);
    return { sites, types: 1 + ulebBytes(sites) + sites + actions + 4 * this.fn.caughtTypes.length };
  }

  lines(
    source: IrFunction,
    labelOf: (block: MachineBlock) => string,
    { comment, hasPlainLebsOnly }: Syntax,
  ): ListingLine[] {
    const noted = (word: string, operands: string, note: string): ListingLine => ({
      text: withComment(directive(word, operands).text, comment, note),
      isDirective: true,
    });
    const numbers = (word: string, list: string, note: string): ListingLine[] =>
      (hasPlainLebsOnly ? list.split(', ') : [list]).map((operands) => noted(word, operands, note));
    const length = (stem: 'sites' | 'types') => [
      directive('.uleb128', hasPlainLebsOnly ? String(this.fixedLengths()[stem]) : `${label(stem, 1)}-${label(stem)}`),
      hiddenLabel(label(stem)),
    ];
    const sites = this.sites.flatMap(({ pad, action }, index) => {
      const [start, end, begin] = [label('call', index), label('returned', index), label('begin')];
      const landing = pad ? `${labelOf(pad)}-${begin}` : 0;
      const places = `${start}-${begin}, ${end}-${start}, ${landing}`;
      return hasPlainLebsOnly
        ? [directive('.long', places), directive('.uleb128', String(action))]
        : directive('.uleb128', `${places}, ${action}`);
    });
    const pointerTo = (type: GlobalValue | undefined): string => {
      if (!type) return '0';
      return this.isIndexed ? `${globalSymbol(type)}(target2)` : `${referenceTo(type)}-.`;
    };
    const filters = this.isIndexed
      ? this.filters.map((id) => noted('.long', pointerTo(this.fn.caughtTypes[id - 1]), 'filter'))
      : numbers('.uleb128', this.filters.join(', '), 'filters');
    const types = this.fn.caughtTypes.map((type, index) =>
      noted('.long', pointerTo(type), `type ${index + 1}${type ? '' : ': any'}`),
    );
    const hasTypes = this.actions.length > 0;
    return [
      ...(this.isIndexed
        ? [directive('.personality', globalSymbol(this.personality)), directive('.handlerdata')]
        : [sectionDirective(sections.exceptions, source)]),

      hiddenLabel(label('exception')),
      noted('.byte', Encoding.omitted, 'pads count from the start of the function'),
      noted(
        '.byte',
        hasTypes ? Encoding[this.isIndexed ? 'target2' : 'relativeIndirect'] : Encoding.omitted,
        'encoding of types',
      ),
      ...(hasTypes ? length('types') : []),
      noted('.byte', hasPlainLebsOnly ? Encoding.udata4 : Encoding.uleb128, 'call sites: start, length, pad, action'),
      ...length('sites'),
      ...sites,
      hiddenLabel(label('sites', 1)),
      ...this.actions.flatMap((record) => numbers('.sleb128', record, 'action: type, next')),
      ...(hasTypes && this.isIndexed ? [directive('.p2align', '2')] : []),
      ...(hasTypes ? [...types.reverse(), hiddenLabel(label('types', 1))] : []),
      ...(this.filters.length > 0 ? filters : []),
    ];
  }

  private addCall(call: MachineInstruction): void {
    const pad = call.handler?.pad;
    const action = call.handler ? this.chainOf(call.handler) : 0;
    const open = this.sites.at(-1);
    if (open && open.pad === pad && open.action === action) open.last = call;
    else this.sites.push({ first: call, last: call, pad, action });
  }

  private chainOf({ actions }: Handler): number {
    if (actions.length === 0) return 0;
    const ids = actions.map((action) => this.idOf(action));
    const known = this.chains.get(String(ids));
    if (known) return known;
    const start = this.actionBytes + 1;
    this.chains.set(String(ids), start);
    for (const [index, id] of ids.entries()) {
      // The second field is the distance from itself to the next record.
      this.actions.push(`${id}, ${index < ids.length - 1 ? 1 : 0}`);
      this.actionBytes += slebBytes(id) + 1;
    }
    return start;
  }

  private idOf(action: Action): number {
    if (typeof action === 'number') return action;
    const known = this.filterIds.get(String(action));
    if (known) return known;
    const id = this.filters.reduce((offset, type) => offset - (this.isIndexed ? 1 : ulebBytes(type)), -1);
    this.filterIds.set(String(action), id);
    this.filters.push(...action, 0);
    return id;
  }
}

const referenceName = (global: GlobalValue): string => `DW.ref.${linkerName(global.name, global)}`;
const referenceTo = (global: GlobalValue): string => quoteSymbol(referenceName(global));
const REFERENCE = /"DW\.ref\.(?:[^"\\]|\\.)*"|DW\.ref\.[\w.$]*/g;

/**
 * The tables are read-only, so they reach personalities and types through pointers that the loader fills in. Gives
 * those that `bodies` use. The linker keeps one for each name, whichever compiler made it.
 */
export function referenceLines(module: Module, bodies: readonly string[], addressBytes: number): ListingLine[] {
  const used = new Set(bodies.flatMap((body) => body.match(REFERENCE) ?? []));
  if (used.size === 0) return [];
  return [...module.globals.values()].flatMap((global) => {
    const symbol = referenceTo(global);
    if (!used.has(symbol)) return [];
    const name = referenceName(global);
    const shared = isLocal(global) ? undefined : { name, linkage: { ...defaultLinkage, comdat: name } };
    return [
      sectionDirective(sections.relocated, shared),
      ...(shared ? [directive('.weak', symbol), directive('.hidden', symbol)] : []),
      directive('.p2align', String(Math.log2(addressBytes))),
      { text: `${symbol}:`, isDirective: true },
      directive(dataDirectives[addressBytes], globalSymbol(global)),
    ];
  });
}
