/** SVE loads and stores. An inactive lane touches no memory, and is loaded as zero. */
import { type Cpu, def, type RegisterSpec, use } from '../../../codegen/row';
import { isScaledOffset } from '../../arm/encodings';
import { type Size, sizes, widths } from '../../arm/sizes';
import { GOVERNING, P, v, X, Z } from '../registers';
import { booleans, sveFamily } from './family';
import { sizeLetters } from './integer';
import { type AddressForm, extendIndex, type IndexMode, spellIndex } from './memory';
import { activeLanes, buildVector, suffixed, vectorLanes } from './sve-lanes';

/** The offset is in bytes at `vscale` = 1, and is spelled in units of what one register moves. */
function scalableForm(unit: number, fits: AddressForm['fits'], scales: readonly number[] = []): AddressForm {
  return {
    role: 'address',
    base: X,
    index: X,
    scalable: true,
    fits,
    scales,
    spell({ base, index, scale, offset }) {
      if (index) return `[${base}, ${spellIndex(index, 'lsl', scale)}]`;
      return offset === 0 ? `[${base}]` : `[${base}, #${offset / unit}, mul vl]`;
    },
    evaluate: ({ base, index, scale, offset }, cpu) =>
      BigInt.asUintN(64, base + index * scale + offset * BigInt(cpu.vscale)),
  };
}

/** By whether it loads, and whether the register is a predicate. */
export const wholeAccess = sveFamily([booleans, booleans], (loads, isPredicate) => {
  const registers = isPredicate ? P : Z;
  const { bytes } = registers;
  return {
    asm: `${loads ? 'ldr' : 'str'} {value}, {address}`,
    operands: {
      value: loads ? def(registers) : use(registers),
      address: scalableForm(bytes, (offset) => isScaledOffset(offset, bytes, -256, 255)),
    },
    doc: `${loads ? 'Loads' : 'Stores'} a whole ${isPredicate ? 'predicate' : 'scalable vector'}.`,
    lanes: 'sensitive',
    effect: loads ? 'load' : 'store',
    run: ({ value, address }, cpu) =>
      loads
        ? cpu.load(address, bytes * cpu.vscale)
        : cpu.store(address, bytes * cpu.vscale, BigInt.asUintN(8 * bytes * cpu.vscale, value)),
  };
});

/** One lane in memory and in the register. */
interface Element {
  readonly stored: Size;
  readonly size: Size;
  readonly signed?: boolean;
}

function loadLanes(
  cpu: Cpu,
  { stored, size, signed }: Element,
  p: bigint,
  addressOf: (lane: number) => bigint,
): bigint {
  const active = activeLanes(cpu, size, p);
  return buildVector(cpu, size, (lane) => {
    const bits = active[lane] ? cpu.load(BigInt.asUintN(64, addressOf(lane)), stored / 8) : 0n;
    return signed ? BigInt.asIntN(stored, bits) : bits;
  });
}

function storeLanes(
  cpu: Cpu,
  { stored, size }: Element,
  p: bigint,
  value: bigint,
  addressOf: (lane: number) => bigint,
): void {
  const active = activeLanes(cpu, size, p);
  for (const [lane, bits] of vectorLanes(cpu, size, value).entries()) {
    if (active[lane]) cpu.store(BigInt.asUintN(64, addressOf(lane)), stored / 8, BigInt.asUintN(stored, bits));
  }
}

const loadHead = ({ stored, size, signed }: Element): string =>
  `ld1${signed ? 's' : ''}${sizeLetters[stored]} { ${suffixed(size, 'd')} }, {p}/z`;
const storeHead = ({ stored, size }: Element): string =>
  `st1${sizeLetters[stored]} { ${suffixed(size, 'value')} }, {p}`;

const exists = ({ stored, size, signed }: Element): boolean => (signed ? stored < size : stored <= size);

function extension({ stored, size, signed }: Element): string {
  return stored === size ? '' : `, ${signed ? 'sign' : 'zero'}-extending each from ${stored} bits`;
}

const truncation = ({ stored, size }: Element): string =>
  stored === size ? '' : `, truncating each to ${stored} bits`;

/** For `count` registers, whose lanes take turns in memory. */
function contiguousForm({ stored, size }: Element, count = 1): AddressForm {
  const unit = (16 * stored) / size;
  return scalableForm(unit, (offset) => isScaledOffset(offset, count * unit, -8, 7), [stored / 8]);
}

export const contiguousLoad = sveFamily([sizes, sizes, booleans], (stored, size, signed) => {
  const element = { stored, size, signed };
  if (!exists(element)) return undefined;
  return {
    asm: `${loadHead(element)}, {address}`,
    operands: { d: def(Z), p: use(GOVERNING), address: contiguousForm(element) },
    doc: `Loads the active lanes${extension(element)}, and clears the others.`,
    lanes: 'sensitive',
    effect: 'load',
    run: ({ p, address }, cpu) => loadLanes(cpu, element, p, (lane) => address + BigInt((lane * stored) / 8)),
  };
});

export const contiguousStore = sveFamily([sizes, sizes], (stored, size) => {
  const element = { stored, size };
  if (!exists(element)) return undefined;
  return {
    asm: `${storeHead(element)}, {address}`,
    operands: { value: use(Z), p: use(GOVERNING), address: contiguousForm(element) },
    doc: `Stores the active lanes${truncation(element)}.`,
    lanes: 'sensitive',
    effect: 'store',
    run: ({ value, p, address }, cpu) =>
      storeLanes(cpu, element, p, value, (lane) => address + BigInt((lane * stored) / 8)),
  };
});

/** The registers of a structure must be neighbours, so here they start at z0, and rules move them. */
export const structureAccess = sveFamily([booleans, [2, 3, 4], sizes], (loads, count, size) => {
  const element = { stored: size, size };
  const names = ['first', 'second', 'third', 'fourth'].slice(0, count);
  const members = names.map((name, member): [string, RegisterSpec] => [
    name,
    (loads ? def : use)(Z, { fixed: v(member) }),
  ]);
  return {
    asm: `${loads ? 'ld' : 'st'}${count}${sizeLetters[size]} { ${suffixed(size, ...names)} }, {p}${loads ? '/z' : ''}, {address}`,
    operands: { ...Object.fromEntries(members), p: use(GOVERNING), address: contiguousForm(element, count) },
    doc: `${loads ? 'Loads' : 'Stores'} the active structures of ${count} members, with each member in its own register.`,
    lanes: 'sensitive',
    effect: loads ? 'load' : 'store',
    run(operands, cpu) {
      const results: Record<string, bigint> = {};
      names.forEach((name, member) => {
        const addressOf = (lane: number): bigint => operands.address + BigInt(((lane * count + member) * size) / 8);
        if (loads) results[name] = loadLanes(cpu, element, operands.p, addressOf);
        else storeLanes(cpu, element, operands.p, operands[name], addressOf);
      });
      return results;
    },
  };
});

/** `absolute` has no base register: the lanes are the addresses. */
const gatherModes = ['lsl', 'sxtw', 'uxtw', 'absolute'] as const;
export type GatherMode = (typeof gatherModes)[number];

function scattered({ stored, size }: Element, mode: GatherMode, isScaled: boolean) {
  const takesWords = mode === 'sxtw' || mode === 'uxtw';
  if ((size === 32 && !takesWords) || (isScaled && (stored === 8 || mode === 'absolute'))) return undefined;
  const scale = isScaled ? stored / 8 : 1;
  const indices = suffixed(size, 'indices');
  const indexMode: IndexMode = takesWords ? mode : 'lsl';
  return {
    text: mode === 'absolute' ? `[${indices}]` : `[{base}, ${spellIndex(indices, indexMode, scale)}]`,
    operands: { p: use(GOVERNING), ...(mode !== 'absolute' && { base: use(X) }), indices: use(Z) },
    common: { lanes: 'sensitive' } as const,
    addresses({ base = 0n, indices }: Readonly<Record<string, bigint>>, cpu: Cpu) {
      const lanes = vectorLanes(cpu, size, indices);
      return (lane: number): bigint => base + extendIndex(indexMode, lanes[lane]) * BigInt(scale);
    },
  };
}

export const gather = sveFamily(
  [sizes, widths, booleans, gatherModes, booleans],
  (stored, size, signed, mode, isScaled) => {
    const element = { stored, size, signed };
    const form = exists(element) ? scattered(element, mode, isScaled) : undefined;
    return (
      form && {
        asm: `${loadHead(element)}, ${form.text}`,
        operands: { d: def(Z), ...form.operands },
        doc: `Gathers each active lane from its own address${extension(element)}, and clears the others.`,
        ...form.common,
        effect: 'load',
        run: (operands, cpu) => loadLanes(cpu, element, operands.p, form.addresses(operands, cpu)),
      }
    );
  },
);

export const scatter = sveFamily([sizes, widths, gatherModes, booleans], (stored, size, mode, isScaled) => {
  const element = { stored, size };
  const form = exists(element) ? scattered(element, mode, isScaled) : undefined;
  return (
    form && {
      asm: `${storeHead(element)}, ${form.text}`,
      operands: { value: use(Z), ...form.operands },
      doc: `Scatters each active lane to its own address${truncation(element)}, lowest lane first.`,
      ...form.common,
      effect: 'store',
      run: (operands, cpu) => storeLanes(cpu, element, operands.p, operands.value, form.addresses(operands, cpu)),
    }
  );
});
