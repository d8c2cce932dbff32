import { expect, test } from 'vitest';
import { capabilitiesOf } from '../../src/compiler/codegen/capabilities';
import { rowKey } from '../../src/compiler/codegen/row';
import { intType } from '../../src/compiler/ir/types';
import { targets } from '../../src/compiler/targets';
import { targetList } from '../../src/compiler/targets/list';

const names = (list) => list.map(({ name }) => name);

test('the list has every target', () => expect(names(targetList)).toEqual(names(targets)));

test.each(targets)('the list says of $name what its code does', (target) => {
  const listed = targetList.find(({ name }) => name === target.name);
  expect(names(listed.machinePasses)).toEqual(names(target.machinePasses));
  const { has, scalable } = capabilitiesOf(target, targetList);
  for (const access of ['masked.load', 'masked.store', 'gather', 'scatter']) {
    const widths = [8, 16, 32, 64].filter((bits) => has(access, intType(bits), scalable));
    expect(listed.maskedLaneBits?.[access] ?? [], access).toEqual(widths);
  }
});

test.each(targets)('vector rows of $name that share a key do the same', (target) => {
  const docs = new Map();
  for (const row of target.rows().filter(({ lanes }) => lanes !== 'scalar')) {
    expect(docs.get(rowKey(row)) ?? row.doc, rowKey(row)).toBe(row.doc);
    docs.set(rowKey(row), row.doc);
  }
});
