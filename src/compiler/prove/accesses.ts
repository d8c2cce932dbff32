/** Loads, stores and the intrinsics that touch memory, as terms. */
import { argumentAlignment } from '../analysis/dereferenceable';
import { fieldsOf } from '../exec/inputs/globals';
import type { AccessContext } from '../exec/ir/access-promises';
import { range } from '../ir/lists';
import type { MaskedCall } from '../ir/masked';
import { elementOf, type Type } from '../ir/types';
import type { Instruction, Value } from '../ir/values';
import { chooseLane, regroup, type SymbolicLane, type SymbolicValue } from './lanes';
import { laneAt, scalarsOf, widthOf } from './operations';
import type { Path, Side } from './side';
import {
  and,
  any,
  constant,
  isFixed,
  isZero,
  less,
  no,
  not,
  plus,
  resize,
  signOf,
  subtract,
  Unprovable,
  yes,
} from './terms';

const MAX_BLOCK_BYTES = 4096;

/** The accesses of one instruction. */
export class Accesses {
  constructor(
    private readonly side: Side,
    private readonly path: Path,
    private readonly context: Pick<AccessContext, 'instruction' | 'open' | 'scopes'>,
  ) {}

  private reach(pointer: SymbolicLane, size: number, align: number, isWrite: boolean, isOn = yes) {
    const context = { ...this.context, isWrite, basedOn: pointer.loans };
    return this.side.access(this.path, pointer, size, align, context, isOn);
  }

  /** Where each scalar lies. A vector of lanes that are no whole bytes is one packed integer. */
  private layOut(type: Type) {
    const { layout } = this.side.image.module;
    const { length } = scalarsOf(this.side, type);
    const size = layout.storeSize(type);
    const isPacked = type.kind === 'vector' && widthOf(this.side, type) % 8 !== 0;
    const fields = isPacked
      ? [{ offset: 0, size, width: length * widthOf(this.side, type), isFloat: false, isPointer: false }]
      : fieldsOf(layout, type, size).map(({ type: scalar, offset }) => ({
          offset,
          size: layout.storeSize(scalar),
          width: layout.scalarBits(scalar),
          isFloat: scalar.kind === 'float',
          isPointer: scalar.kind === 'pointer',
        }));
    if (!isPacked && fields.length !== length) throw new Unprovable(`the prover cannot lay out ${type.text}`);
    return { fields, size, isPacked };
  }

  load(pointer: SymbolicLane, type: Type, align: number, isOn = yes): SymbolicValue {
    const { fields, size, isPacked } = this.layOut(type);
    const locations = this.reach(pointer, size, align, false, isOn);
    const lanes = fields.map((field) => {
      const lane = this.side.read(this.path, locations, field.offset, field.size);
      const bits = field.isPointer ? this.side.setting.objects.adopt(lane.bits) : resize(lane.bits, field.width);
      return field.isPointer && bits !== lane.bits ? { ...lane, bits, loans: [] } : { ...lane, bits };
    });
    return isPacked ? regroup(lanes, widthOf(this.side, type)) : lanes;
  }

  store(pointer: SymbolicLane, type: Type, align: number, value: SymbolicValue, isOn = yes): void {
    const { fields, size, isPacked } = this.layOut(type);
    const locations = this.reach(pointer, size, align, true, isOn);
    for (const [index, lane] of (isPacked ? regroup(value, fields[0].width) : value).entries()) {
      const field = fields[index];
      this.side.write(
        this.path,
        locations,
        field.offset,
        { ...lane, bits: resize(lane.bits, 8 * field.size) },
        field.isFloat,
        isOn,
      );
    }
  }

  masked(masked: Extract<MaskedCall, { address: number }>, evaluate: (value: Value) => SymbolicValue): SymbolicValue {
    const { instruction: call } = this.context;
    const data = 'value' in masked ? masked.value : masked.ifOff;
    const element = elementOf(data.type);
    const size = this.side.image.shapes.storeSize(element);
    const align = Math.min(argumentAlignment(call, masked.address), size);
    const [pointers, lanes] = [call.operands[masked.address], data].map(evaluate);
    return evaluate(masked.mask).flatMap(({ bits, poison }, lane) => {
      this.side.undefinedIf(this.path, poison);
      const isOn = signOf(bits);
      if (isOn === no) return 'value' in masked ? [] : [lanes[lane]];
      const start = laneAt(pointers, lane);
      const pointer = /load|store/.test(masked.kind) ? { ...start, bits: plus(start.bits, lane * size) } : start;
      if ('ifOff' in masked) return [chooseLane(isOn, this.load(pointer, element, align, isOn)[0], lanes[lane])];
      this.store(pointer, element, align, [lanes[lane]], isOn);
      return [];
    });
  }

  /** `from` is a pointer, or for a fill the byte. */
  block(
    kind: 'copy' | 'move' | 'fill',
    to: SymbolicLane,
    from: SymbolicLane,
    length: SymbolicLane,
    call?: Instruction,
  ): void {
    const { side, path } = this;
    if (!isFixed(length.bits) || length.bits.value > MAX_BLOCK_BYTES)
      throw new Unprovable(
        `a block of memory that is copied or filled has no fixed size up to ${MAX_BLOCK_BYTES} bytes`,
      );
    side.undefinedIf(path, length.poison);
    const size = Number(length.bits.value);
    if (size === 0) return;
    const alignOf = (index: number) => (call ? argumentAlignment(call, index) : 1);
    const sources = kind === 'fill' ? undefined : this.reach(from, size, alignOf(1), false);
    const bytes = range(size).map((at) => (sources ? side.read(path, sources, at, 1) : from));
    const targets = this.reach(to, size, alignOf(0), true);
    if (kind === 'copy' && sources) {
      const gap = subtract(to.bits, from.bits);
      const overlaps = and(not(isZero(gap)), less(plus(gap, size - 1), constant(gap.width, 2 * size - 1), false));
      const canMeet = targets.flatMap((a) =>
        sources.map((b) => (side.canOverlap(a.object, b.object) ? and(a.when, b.when) : no)),
      );
      side.undefinedIf(path, and(any(canMeet), overlaps));
    }
    for (const [at, byte] of bytes.entries()) side.write(path, targets, at, byte, false);
  }
}
