/** Turns the solver's answer into inputs that the interpreter can run. */
import type { Pair } from '../compare/pair';
import { fieldsOf, writableVariable } from '../exec/inputs/globals';
import type { ArgumentInput, BufferInput, Inputs } from '../exec/inputs/inputs';
import { pointerText, spellLane } from '../exec/lane-text';
import { signednessOf } from '../exec/signedness';
import { floatIsNaN, isIeeeFormat, toSigned } from '../ir/arithmetic';
import { range } from '../ir/lists';
import { nameOf } from '../ir/printer/names';
import { i8, ptr, type ScalarType } from '../ir/types';
import type { MemoryObject } from './objects';
import { GLANCE, type Questions } from './questions';
import type { Refinement } from './refinement';
import { constant, isZero, less, not, type Term, termsIn, yes } from './terms';

const REACHES = [256, 1 << 16];

/** Objects that overlap, as one buffer. Addresses are the solver's. */
interface Cluster {
  readonly owner: MemoryObject;
  readonly members: MemoryObject[];
  start: bigint;
  end: bigint;
}

/** Undefined if the solver finds none that is small enough to run. */
export function findWitness(
  pair: Pair,
  { args, objects, original, facts }: Refinement,
  failure: Term,
  questions: Questions,
): Inputs | undefined {
  const outer = [...objects.byName.values()].filter(({ kind, table }) => kind !== 'local' && !table);
  const pointers = outer.filter(({ kind }) => kind === 'argument');
  const bytes = termsIn([failure, ...facts]).filter(({ op }) => op === 'initial');
  const wanted = [
    ...args.flat().flatMap(({ bits, poison }) => [bits, poison]),
    ...outer.flatMap(({ base, start, end }) => [base, start, end]),
    ...bytes.flatMap((byte) => [byte, byte.args[0]]),
  ];
  const within = (reach: number) =>
    pointers.flatMap(({ start, end }) => [
      less(constant(end.width, -reach), start, true),
      less(end, constant(end.width, reach), true),
    ]);
  const plain = [
    ...args.flat().map(({ poison }) => not(poison)),
    ...pointers.map(({ base }) => not(isZero(base))),
    yes,
  ];
  for (const wishes of [[...plain, ...within(REACHES[0])], within(REACHES[1])]) {
    const model = questions.solve([failure, ...facts, ...wishes], wanted, wishes.includes(yes) ? 3 * GLANCE : 1);
    if (typeof model === 'string') continue;
    const signed = (term: Term) => toSigned(term.width, model.get(term) ?? 0n);
    const clusters = clustersOf(outer, signed, (a, b) => original.canOverlap(a, b));
    const clusterOf = (object: MemoryObject | undefined) =>
      clusters.find(({ members }) => members.includes(object as MemoryObject));
    const memory = new Map<string, bigint>();
    for (const byte of bytes) {
      const object = objects.byName.get(byte.name) as MemoryObject;
      memory.set(
        `${clusterOf(object)?.owner.name} ${signed(object.base) + signed(byte.args[0])}`,
        model.get(byte) ?? 0n,
      );
    }

    const { image } = original;
    const { layout } = image.module;
    const isUnsigned = signednessOf(pair.original);
    const spell = (type: ScalarType, bits: bigint | undefined) =>
      bits !== undefined && isIeeeFormat(type.text) && floatIsNaN(type.text, bits)
        ? `0x${bits.toString(16)}`
        : spellLane(type, bits, undefined, isUnsigned);
    const elementTypeOf = ({ owner, members }: Cluster): ScalarType => {
      if ([...objects.held.values()].some(({ holder }) => members.includes(holder))) return ptr;
      const role = pair.roles[pair.names.indexOf(owner.name)];
      return role?.kind === 'pointer' && role.element.kind !== 'pointer' ? role.element : i8;
    };
    // A buffer has whole elements, counted from where its first pointer points.
    for (const cluster of clusters) {
      const stride = BigInt(cluster.owner.kind === 'argument' ? layout.allocSize(elementTypeOf(cluster)) : 1);
      cluster.start -= (stride - ((signed(cluster.owner.base) - cluster.start) % stride)) % stride;
    }
    const pointerTo = (object: MemoryObject, address: Term) => {
      const cluster = clusterOf(object);
      return cluster ? pointerText(cluster.owner.name, Number(signed(address) - cluster.start)) : 'null';
    };
    const laneAt = ({ owner, start }: Cluster, type: ScalarType, offset: number) => {
      const place = start + BigInt(offset);
      const pointee = [...objects.held].find(
        ([, at]) => clusterOf(at.holder)?.owner === owner && signed(at.holder.base) + at.offset === place,
      );
      if (pointee && type.kind === 'pointer') return pointerTo(pointee[0], pointee[0].base);
      const byteAt = (at: number) => memory.get(`${owner.name} ${start + BigInt(offset + at)}`) ?? 0n;
      const bits = range(layout.storeSize(type)).reduceRight((high, at) => (high << 8n) | byteAt(at), 0n);
      return spell(type, BigInt.asUintN(layout.scalarBits(type), bits));
    };
    const buffers: BufferInput[] = [];
    const globals: ArgumentInput[] = [];
    for (const cluster of clusters) {
      const { name } = cluster.owner;
      const variable = writableVariable(image, name);
      if (variable) {
        const fields = fieldsOf(layout, variable.valueType, Number(cluster.end - cluster.start));
        globals.push({
          name,
          type: variable.valueType.text,
          lanes: fields.map(({ type, offset }) => laneAt(cluster, type, offset)),
        });
      } else if (cluster.owner.kind === 'argument') {
        const type = elementTypeOf(cluster);
        const stride = layout.allocSize(type);
        const lanes = range(Math.ceil(Number(cluster.end - cluster.start) / stride)).map((lane) =>
          laneAt(cluster, type, lane * stride),
        );
        buffers.push({ name, type: type.text, lanes, misalignment: Number(cluster.start & 63n) });
      }
    }
    const texts = pair.original.args.map((argument) => {
      const types = image.shapes.scalarTypes(argument.type);
      const lanes = args[argument.index].map(({ bits, poison }, lane) =>
        types[lane].kind === 'pointer'
          ? pointerTo(objects.locate(bits)[0].object, bits)
          : spell(types[lane], model.get(poison) ? undefined : model.get(bits)),
      );
      return { name: nameOf(argument), type: argument.type.text, lanes };
    });
    return { args: texts, buffers, globals, vscale: 1, style: 'small', seed: 0, inventsVariables: false };
  }
  return undefined;
}

function clustersOf(
  objects: readonly MemoryObject[],
  signed: (term: Term) => bigint,
  canOverlap: (a: MemoryObject, b: MemoryObject) => boolean,
): Cluster[] {
  const clusters: Cluster[] = [];
  // A variable has its own size, so it comes first and does not grow.
  for (const object of objects.toSorted((a, b) => Number(b.kind === 'global') - Number(a.kind === 'global'))) {
    const base = signed(object.base);
    if (base === 0n) continue;
    const [start, end] = [base + signed(object.start), base + signed(object.end)];
    const home =
      object.kind === 'argument' &&
      clusters.find((each) => canOverlap(each.owner, object) && start < each.end && each.start < end);
    if (!home) clusters.push({ owner: object, members: [object], start, end });
    else if (home.members.push(object) && home.owner.kind === 'argument') {
      if (start < home.start) home.start = start;
      if (end > home.end) home.end = end;
    }
  }
  return clusters;
}
