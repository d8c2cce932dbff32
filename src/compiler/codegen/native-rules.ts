/** The rule for an intrinsic whose record names its `native` row. No target need write one. */
import { intrinsicNamed, type NativeRow } from '../ir/intrinsics';
import { CompileError } from './compile-error';
import type { Node } from './generic/node';
import type { Operation } from './generic/operations';
import { mt } from './machine-types';
import type { Row } from './row';
import { type Rule, rule, type Selector } from './rules';
import type { Target } from './target';

const rowsByMnemonic = new WeakMap<Target, Map<string, Row[]>>();

function rowsStarting(target: Target, start: string): Row[] {
  let rows = rowsByMnemonic.get(target);
  if (!rows) {
    rows = new Map();
    for (const row of target.rows()) rows.set(row.mnemonic, [...(rows.get(row.mnemonic) ?? []), row]);
    rowsByMnemonic.set(target, rows);
  }
  return rows.get(start.split(' ', 1)[0])?.filter(({ asm }) => asm.startsWith(start)) ?? [];
}

const inputsOf = ({ inputs }: Node, { order }: NativeRow): readonly Node[] =>
  order?.map((index) => inputs[index]) ?? inputs;

/** The row with a register of the right kind for the result, and for each input that it does not take as an immediate. */
function rowFor(node: Node, native: NativeRow, target: Target): Row | undefined {
  const values = [node, ...inputsOf(node, native)];
  const fits = ({ specs, defCount }: Row): boolean =>
    defCount === 1 &&
    specs.length === values.length &&
    specs.every((spec, index) => {
      const { type } = values[index];
      if (spec.role !== 'def' && spec.role !== 'use') return spec.role === 'immediate' && !type.isVector;
      const { file, bytes } = target.classOf(type);
      return spec.class.file === file && spec.class.bytes === bytes;
    });
  return native
    .starts(node.type.laneBits)
    .flatMap((start) => rowsStarting(target, start))
    .find(fits);
}

/** None for an operation that is no intrinsic of the target's architecture. */
export function nativeRules(op: Operation, target: Target): Rule[] {
  const native = op.startsWith('intrinsic.') ? intrinsicNamed(op.slice('intrinsic.'.length))?.native : undefined;
  if (!native || !target.triples.test(native.architecture)) return [];
  const lower = (m: Selector) => {
    const row = rowFor(m.node, native, target) as Row;
    if (target.emitNative) return target.emitNative(m, row, inputsOf(m.node, native));
    const inputs = inputsOf(m.node, native).map((input, index) => {
      if (row.specs[index + 1].role !== 'immediate') return input;
      if (input.constant !== undefined) return input.constant;
      throw new CompileError(m.node.origin, `${row.mnemonic} takes a constant here.`);
    });
    return m.emit(row, ...inputs);
  };
  return rule(op, Object.values(mt), lower, (node) => rowFor(node, native, target) !== undefined);
}
