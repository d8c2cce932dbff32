/** Finds an intrinsic's record. A machine's records are made only once a name of that machine is met. */

import type { Value } from '../values';
import { constrainedIntrinsics } from './constrained';
import { floatIntrinsics } from './floats';
import { halfConversionIntrinsics } from './half-conversions';
import { hintIntrinsics } from './hints';
import { integerIntrinsics } from './integers';
import { lengthIntrinsics } from './lengths';
import { lookupIntrinsics } from './lookup';
import { neonIntrinsics } from './machines/neon';
import { powerIntrinsics } from './machines/power';
import { sveIntrinsics } from './machines/sve';
import { x86Intrinsics } from './machines/x86';
import { memoryIntrinsics } from './memory';
import { intrinsicName } from './name';
import type { Intrinsic } from './record';
import { vectorIntrinsics } from './vectors';

const commonIntrinsics = (): Intrinsic[] =>
  [
    integerIntrinsics,
    floatIntrinsics,
    constrainedIntrinsics,
    vectorIntrinsics,
    memoryIntrinsics,
    hintIntrinsics,
    lookupIntrinsics,
    halfConversionIntrinsics,
    lengthIntrinsics,
  ].flatMap((list) => list());

/** By the first word of their names. */
const machineIntrinsics = new Map([
  ['x86', x86Intrinsics],
  ['ppc', powerIntrinsics],
  ['aarch64', () => [...neonIntrinsics(), ...sveIntrinsics()]],
]);

const table = new Map<string, Intrinsic>();
const listed = new Set<() => Intrinsic[]>();

export function intrinsicNamed(name: string): Intrinsic | undefined {
  const known = table.get(name);
  if (known) return known;
  const list = machineIntrinsics.get(name.split('.', 1)[0]) ?? commonIntrinsics;
  if (listed.has(list)) return undefined;
  listed.add(list);
  for (const record of list()) table.set(record.name, record);
  return table.get(name);
}

/** Undefined for anything but a call of an intrinsic that has a record. */
export function intrinsicOf(value: Value): Intrinsic | undefined {
  const name = intrinsicName(value);
  return name === undefined ? undefined : intrinsicNamed(name);
}

/** The first word of its name, such as `x86`, if it is one machine's own. */
export function machineOf({ name }: Intrinsic): string | undefined {
  const word = name.slice(0, name.indexOf('.'));
  return machineIntrinsics.has(word) ? word : undefined;
}

export function allIntrinsics(): Intrinsic[] {
  return [commonIntrinsics, ...machineIntrinsics.values()].flatMap((list) => list());
}

/** Whether the last argument of a call that `vectorises` says only if an edge case is poison, and so stays a scalar. */
export function hasScalarFlag(call: Value): boolean {
  return intrinsicOf(call)?.signature.slots.at(-1) === 'i1';
}
