/** Runs both functions on the same unknown inputs, and lists the ways in which the rewrite could be wrong. */
import { type Pair, reachedFrom } from '../compare/pair';
import { promiseBetween } from '../exec/ir/access-promises';
import { hasAttribute } from '../ir/attributes';
import { intrinsicName } from '../ir/intrinsics';
import { range } from '../ir/lists';
import { Flag } from '../ir/opcodes';
import { nameOf } from '../ir/printer/names';
import { floatTypes, type ScalarType } from '../ir/types';
import type { Span } from './contents';
import { Activation } from './executor';
import { formatOf, isNotANumber } from './floats';
import { defined, type SymbolicLane, type SymbolicValue } from './lanes';
import { fixedOffset, Objects } from './objects';
import { scalarsOf, widthOf } from './operations';
import { type Path, type Setting, Side } from './side';
import {
  all,
  and,
  any,
  constant,
  differs,
  equal,
  less,
  no,
  not,
  partsOf,
  plus,
  type Term,
  Unprovable,
  variable,
  xor,
  yes,
} from './terms';

/** What the original's accesses say of the objects. */
export interface Survey {
  readonly shared: ReadonlySet<string>;
  readonly alignments: ReadonlyMap<string, number>;
}

export interface Case extends Pick<Setting, 'trips' | 'mostTrips' | 'decisions' | 'checkTime'> {
  /** The arguments that have one value, by index. For a pointer, it is how many elements it lies after the one before. */
  readonly counts: ReadonlyMap<number, number>;
  /** Without it, no two objects overlap. */
  readonly survey?: Survey;
}

export interface Refinement {
  readonly args: readonly SymbolicValue[];
  readonly objects: Objects;
  readonly original: Side;
  /** They hold of every input on which the original is defined, and was followed to its end. */
  readonly facts: readonly Term[];
  /** The rewrite is right if none of these can happen. */
  readonly failures: readonly Term[];
  readonly rewriteIsCut: Term;
  /** When the original is undefined, and when each of its results is poison. */
  hazards(): Term[];
}

interface SymbolicRun {
  readonly side: Side;
  readonly args: readonly SymbolicValue[];
  readonly path: Path;
  readonly result: SymbolicValue;
}

export const LOOSE_FLAGS = Flag.reassoc | Flag.arcp | Flag.afn | Flag.nsz | Flag.contract;

function argumentsOf({ original, roles }: Pair, side: Side, { counts }: Case): SymbolicValue[] {
  const { objects } = side.setting;
  const args: SymbolicValue[] = [];
  for (const argument of original.args) {
    const { index, type, attributes } = argument;
    const [name, count, before] = [nameOf(argument), counts.get(index), roles[index - 1]];
    const lanes = scalarsOf(side, type).map((scalar, lane): SymbolicLane => {
      const width = widthOf(side, scalar);
      const poison = hasAttribute(attributes, 'noundef') ? no : variable(`poison ${index} ${lane}`, 1);
      if (scalar.kind !== 'pointer')
        return count === undefined
          ? { bits: variable(`${index} ${lane}`, width), poison }
          : defined(constant(width, count));
      if (count !== undefined && before.kind === 'pointer') {
        const [start] = args[index - 1];
        const size = count * side.image.shapes.allocSize(before.element);
        objects.facts.push(not(less(objects.locate(start.bits)[0].object.end, constant(width, size), true)));
        return { ...start, bits: plus(start.bits, size) };
      }
      const own = type === scalar ? name : `${name}.${lane}`;
      return { bits: objects.declare(own, 'argument', objects.alignments.get(own) ?? 1).base, poison: no, loans: [] };
    });
    args.push(lanes);
  }
  return args;
}

function runRewrite(pair: Pair, setting: Setting, args: readonly SymbolicValue[]): SymbolicRun {
  const side = new Side(setting, pair.imageOf(pair.rewrite), 'rewrite');
  const path: Path = { guard: yes, memory: new Map() };
  return { side, args, path, result: new Activation(side, pair.rewrite, path).run(args) };
}

export function runOriginal(pair: Pair, scope: Case): SymbolicRun {
  const { layout } = pair.original.module;
  if (layout.bigEndian) throw new Unprovable('the data layout is big-endian');
  const setting = {
    ...scope,
    objects: new Objects(layout.pointerBits(), scope.survey?.alignments ?? new Map()),
    shared: scope.survey?.shared ?? new Set<string>(),
  };
  const side = new Side(setting, pair.imageOf(pair.original), 'original');
  const args = argumentsOf(pair, side, scope);
  if (reachedFrom(pair.original).some((fn) => fn.instructions().some((each) => intrinsicName(each) === 'fmuladd')))
    side.toCopy = runRewrite(pair, setting, args).side.multiplyAdds;
  const path: Path = { guard: yes, memory: new Map() };
  return { side, args, path, result: new Activation(side, pair.original, path).run(args) };
}

/** Two objects may overlap, and that may matter, if one is written and nothing forbids it. */
function surveyOf({ accesses }: Side): Survey {
  const shared = new Set<string>();
  const alignments = new Map<string, number>();
  for (const { object, offset, guard, align, context } of accesses) {
    const { name } = object;
    if (guard === yes && align > (alignments.get(name) ?? 1) && fixedOffset(offset) === 0n) alignments.set(name, align);
    for (const other of context.isWrite ? accesses : []) {
      const canMeet = other.object !== object && (object.kind === 'argument' || other.object.kind === 'argument');
      if (canMeet && !(shared.has(name) && shared.has(other.object.name)) && !promiseBetween(context, other.context))
        shared.add(name).add(other.object.name);
    }
  }
  return { shared, alignments };
}

/** As in the interpreter, any NaN may stand for any other. */
function failuresOf(expected: SymbolicLane, actual: SymbolicLane, type: ScalarType | undefined): Term[] {
  const excused = new Set(partsOf('or', expected.poison));
  const isPoison = any(partsOf('or', actual.poison).filter((part) => !excused.has(part)));
  const areNaNs =
    type?.kind === 'float' && expected.bits !== actual.bits
      ? all([expected, actual].map(({ bits }) => isNotANumber(formatOf(type), bits)))
      : no;
  return [isPoison, and(differs(expected.bits, actual.bits), not(areNaNs))].map((failure) =>
    and(failure, not(expected.poison)),
  );
}

const floatsBySize: Readonly<Record<number, ScalarType | undefined>> = {
  2: floatTypes.half,
  4: floatTypes.float,
  8: floatTypes.double,
};

export function encode(pair: Pair, scope: Case): Refinement {
  const apart = runOriginal(pair, scope);
  const survey = surveyOf(apart.side);
  const {
    side: original,
    args,
    path: before,
    result,
  } = survey.shared.size > 0 ? runOriginal(pair, { ...scope, survey }) : apart;
  const { objects } = original.setting;
  const { side: rewrite, path: after, result: actual } = runRewrite(pair, original.setting, args);
  if (rewrite.flags & ~original.flags & LOOSE_FLAGS)
    throw new Unprovable('only the rewrite has fast-math flags, which leave its result open');

  const types = scalarsOf(original, pair.original.signature.result);
  const wrong = result.flatMap((lane, index) => failuresOf(lane, actual[index], types[index]));
  const compare = (span: Span, type?: ScalarType) =>
    failuresOf(original.readSpan(before, span), rewrite.readSpan(after, span), type);
  const seen = new Set<string>();
  for (const write of [...original.writes, ...rewrite.writes]) {
    const { object, offset, size, isFloat } = write;
    const bytes = range(size).map((at) => ({ object, offset: plus(offset, at), size: 1 }));
    const keys = bytes.map((byte) => `${object.name} ${byte.offset.id}`);
    if (keys.every((key) => seen.has(key))) continue;
    for (const key of keys) seen.add(key);
    // Poison in one byte excuses no other.
    const isWhole =
      original.readSpan(before, write).poison === no ||
      new Set(bytes.map((byte) => original.readSpan(before, byte).poison)).size === 1;
    wrong.push(
      ...(isWhole ? compare(write, isFloat ? floatsBySize[size] : undefined) : bytes.flatMap((byte) => compare(byte))),
    );
  }

  // Where the original has a choice, it is enough that one of its results is the rewrite's.
  const chosen = [...original.choices].flatMap(([choice, likely]) =>
    rewrite.choices.has(choice) ? [] : [equal(choice, likely)],
  );
  const given = new Set(original.faults.flatMap((fault) => partsOf('or', fault)));
  const faults = rewrite.faults.flatMap((fault) => partsOf('or', fault)).filter((fault) => !given.has(fault));
  const rewriteIsCut = any(rewrite.cuts);
  const [exits, alsoExits] = [original, rewrite].map((side) => any(side.exits));
  const hasReturned = and(not(rewriteIsCut), not(exits));
  const failures = [
    any(faults),
    and(not(rewriteIsCut), xor(exits, alsoExits)),
    ...wrong.map((failure) => and(failure, hasReturned)),
  ];
  return {
    args,
    objects,
    original,
    facts: [...objects.facts, ...objects.decided, ...chosen, ...[...given, ...original.cuts].map(not)],
    failures: [...new Set(failures)].filter((failure) => failure !== no),
    rewriteIsCut,
    hazards: () => [
      ...given,
      ...[...result, ...original.writes.map((span) => original.readSpan(before, span))].map(({ poison }) => poison),
    ],
  };
}
