/**
 * Makes inputs for a function. Pointers first get buffers far larger than they need. The function is run on those,
 * and each is then cut to the bytes that the run touched, so that a pass which reads one more is caught.
 */
import { type Lane, wrap } from '../../ir/arithmetic';
import { findAttribute, hasAttribute } from '../../ir/attributes';
import type { IrFunction } from '../../ir/function';
import { nameOf } from '../../ir/printer/names';
import { i32, type ScalarType } from '../../ir/types';
import type { Argument, CallSite } from '../../ir/values';
import { flatten } from '../data';
import type { IrProgram } from '../ir/interpreter';
import { startInterpreter } from '../ir/wary-interpreter';
import { pointerText, spellLane } from '../lane-text';
import type { Region } from '../memory';
import { signednessOf } from '../signedness';
import type { Stop } from '../stop';
import { type Buffer, type BufferInput, bufferBase, type Inputs, sceneOf } from './inputs';
import { type DataStyle, hash, inventLane } from './patterns';
import { promisesNoOverlap } from './promises';
import { type Role, rolesOf } from './roles';

export interface Recipe {
  /** For the arguments that bound loops. */
  readonly count: number;
  readonly style: DataStyle;
  readonly seed: number;
  /** Pointers that may alias share one buffer, this many elements apart. */
  readonly overlap?: number;
  /** Buffers start an element past a multiple of 64 bytes. */
  readonly isMisaligned?: boolean;
  readonly inventsVariables?: boolean;
  readonly stepLimit?: number;
  /** What some arguments have in every lane, by index. */
  readonly scalars?: ReadonlyMap<number, Lane>;
}

/** A probe's pointer has this much room on each side. */
const PROBE_REACH = 1 << 20;
const MAX_BUFFER_BYTES = 1 << 17;
export const PROBE_STEPS = 150_000;

interface Probe extends Buffer {
  /** The offsets that must stay inside it, whatever the run touches. */
  readonly kept: number[];
}

class Generator {
  private readonly probes: Probe[] = [];
  private shared: Probe | undefined = undefined;
  private sharers = 0;
  private counts = 0;
  /** The pointer argument that was made last. */
  private latest: { probe: Probe; offset: number } | undefined = undefined;
  /** What pointers in memory point at. */
  private pointee: Probe | undefined = undefined;

  constructor(
    private readonly program: IrProgram,
    private readonly fn: IrFunction,
    private readonly recipe: Recipe,
    private readonly roles: readonly Role[],
  ) {}

  generate(): { inputs: Inputs; stop: Stop } {
    const { program, fn } = this;
    const { shapes } = program.image;
    const { style, seed, inventsVariables = false } = this.recipe;
    const args = fn.args.map((argument) => {
      let lane = 0;
      return shapes.build(argument.type, (type) => this.lane(argument, type, lane++));
    });
    const surroundings = { style, seed, inventsVariables };
    const world = sceneOf(program.image, args, this.probes, surroundings).newWorld({
      stepLimit: this.recipe.stepLimit ?? PROBE_STEPS,
      isStrict: true,
    });
    const regions = this.probes.map(({ base }) => world.memory.regionBelow(base) as Region);
    const stop = startInterpreter(program, world, fn.name, args).finish();

    const isUnsigned = signednessOf(fn);
    const extents = this.probes.map((probe, index) => this.extentOf(probe, regions[index]));
    const spell = (type: ScalarType, bits: bigint | undefined) => {
      const index =
        type.kind === 'pointer'
          ? this.probes.findIndex(({ base, size }) => Number(bits) >= base && Number(bits) < base + size)
          : -1;
      if (index >= 0)
        return pointerText(this.probes[index].name, Number(bits) - this.probes[index].base - extents[index].from);
      const code = type.kind === 'pointer' ? program.image.codeAt(bits ?? 0n) : undefined;
      return code?.kind === 'function' ? pointerText(`@${code.name}`, 0) : spellLane(type, bits, undefined, isUnsigned);
    };
    const buffers = this.probes.map(({ name, type, laneAt }, index): BufferInput => {
      const { from, to } = extents[index];
      const stride = shapes.allocSize(type);
      const lanes = Array.from({ length: (to - from) / stride }, (_, lane) =>
        spell(type, laneAt(from / stride + lane)),
      );
      return {
        name,
        type: type.kind === 'pointer' ? 'ptr' : type.text,
        lanes,
        ...(from % 64 !== 0 && { misalignment: from % 64 }),
      };
    });
    const texts = fn.args.map((argument) => {
      const types = shapes.scalarTypes(argument.type);
      const lanes = flatten(args[argument.index]).map((bits, lane) => spell(types[lane], bits));
      return { name: nameOf(argument), type: argument.type.text, lanes };
    });
    return { inputs: { args: texts, buffers, vscale: shapes.vscale, ...surroundings }, stop };
  }

  private extentOf({ type, kept }: Probe, { touchedFrom, touchedTo }: Region): { from: number; to: number } {
    const stride = this.program.image.shapes.allocSize(type);
    const least = kept.reduce((low, offset) => Math.min(low, offset), touchedFrom);
    const most = kept.reduce((high, offset) => Math.max(high, offset), touchedTo);
    const from = Math.floor(Math.max(least, PROBE_REACH - MAX_BUFFER_BYTES) / stride) * stride;
    return { from, to: Math.ceil(Math.min(most, from + MAX_BUFFER_BYTES) / stride) * stride };
  }

  private lane(argument: Argument, type: ScalarType, lane: number): Lane {
    const { count, style, seed } = this.recipe;
    const role = this.roles[argument.index];
    if (this.recipe.scalars?.has(argument.index)) return this.recipe.scalars.get(argument.index);
    if (role.kind === 'callback') return this.callback(argument);
    if (role.kind === 'end' && this.latest) {
      const { probe, offset } = this.latest;
      const end = offset + Math.max(count, 0) * this.program.image.shapes.allocSize(probe.type);
      probe.kept.push(end);
      return BigInt(probe.base + end);
    }
    if (type.kind === 'pointer')
      return role.kind === 'pointer' ? this.pointer(argument, role.element) : this.indirect(lane);
    const noise = hash(seed, argument.index);
    if (type.kind !== 'int' || role.kind === 'data') {
      const isScalar = argument.type === type && style === 'ordered';
      return isScalar
        ? inventLane(type, style, seed, 0, argument.index + 1)
        : inventLane(type, style, seed, argument.index, lane);
    }
    if (role.kind === 'index') return wrap(type.bits, BigInt(style === 'ordered' ? 1 : noise % 6));
    // With several counts, one gets the edge value, and the others are often small so that a nest still ends.
    const total = this.roles.filter(({ kind }) => kind === 'count').length;
    const isChief = this.counts++ === total - 1 - (seed % total);
    return wrap(type.bits, BigInt(isChief || (noise % 3 === 0 && count < 20 && seed > 0) ? count : 2 + (noise % 3)));
  }

  private addProbe(name: string, type: ScalarType): Probe {
    const { image } = this.program;
    const { style, seed } = this.recipe;
    const object = this.probes.length;
    const first = PROBE_REACH / image.shapes.allocSize(type);
    const laneAt = (index: number) =>
      type.kind === 'pointer' ? this.indirect(index - first) : inventLane(type, style, seed, object, index - first);
    const probe = { name, type, base: bufferBase(image, object), size: 2 * PROBE_REACH, laneAt, kept: [PROBE_REACH] };
    this.probes.push(probe);
    if (type.kind === 'pointer') this.indirect(0);
    return probe;
  }

  /** Neighbouring pointers rise, as a vector's begin, end and capacity do. */
  private indirect(index: number): bigint {
    this.pointee ??= this.addProbe('pointee', i32);
    return BigInt(this.pointee.base + PROBE_REACH + 64 * (index & 3));
  }

  private pointer(argument: Argument, element: ScalarType): bigint {
    const { attributes } = argument;
    const { overlap, isMisaligned } = this.recipe;
    const { shapes } = this.program.image;
    const stride = shapes.allocSize(element);
    const copied = (findAttribute(attributes, 'byval') ?? findAttribute(attributes, 'sret'))?.type;
    const align = findAttribute(attributes, 'align')?.number ?? 1;
    const mayShare =
      overlap !== undefined && !hasAttribute(attributes, 'noalias') && !copied && element.kind !== 'pointer';
    const probe = (mayShare && this.shared) || this.addProbe(nameOf(argument), element);
    if (mayShare) this.shared = probe;
    const elements = mayShare ? overlap * this.sharers++ : Number(isMisaligned === true && !copied);
    const offset = PROBE_REACH + elements * Math.max(stride, align);
    const promised = copied ? shapes.allocSize(copied) : (findAttribute(attributes, 'dereferenceable')?.number ?? 0);
    probe.kept.push(offset, offset + promised);
    this.latest = { probe, offset };
    return BigInt(probe.base + offset);
  }

  /** Another function of the module, of the type that the argument is called with. */
  private callback(argument: Argument): bigint {
    const { image } = this.program;
    const types = this.fn
      .instructions()
      .flatMap(({ call, callee }) => (call && callee.kind !== 'function' ? [(call as CallSite).type] : []));
    const suits = [...image.module.globals.values()].filter(
      (global) =>
        global.kind === 'function' &&
        global !== this.fn &&
        !global.name.startsWith('llvm.') &&
        types.includes(global.signature),
    );
    return suits.length > 0 ? image.addressOf(suits[hash(this.recipe.seed, argument.index) % suits.length].name) : 0n;
  }
}

/** `program` must be strict. `stop` tells how the function fares on the inputs. */
export function generateInputs(
  program: IrProgram,
  fn: IrFunction,
  recipe: Recipe,
  roles = rolesOf(fn),
): { inputs: Inputs; stop: Stop } {
  return new Generator(program, fn, recipe, roles).generate();
}

/** Trip counts around the multiples of every vector width and unroll factor, each with other data. */
const edgeCounts = [19, 0, 1, 8, 33, 3, 16, 67, 7, -3, 32, 2, 17, 131, 4, 15, 64, 9, 31, 5];
const styles: readonly DataStyle[] = ['ordered', 'random', 'small', 'extreme', 'random', 'small', 'random'];
const overlaps = [1, -1, 0, 3, -7, 15];

/** The recipes that a check tries, most telling first. */
export function recipesFor(fn: IrFunction): Recipe[] {
  const roles = rolesOf(fn);
  const hasCount = roles.some(({ kind }) => kind === 'count' || kind === 'end');
  const plain = edgeCounts.slice(0, hasCount ? undefined : fn.args.length > 0 ? 12 : 5).map(
    (count, seed): Recipe => ({
      count,
      seed,
      style: styles[seed % styles.length],
      isMisaligned: seed % 3 === 1,
      inventsVariables: seed > 0,
    }),
  );
  const mayAlias = fn.args.filter(
    ({ attributes }, index) => roles[index].kind === 'pointer' && !hasAttribute(attributes, 'noalias'),
  );
  const overlapping = (mayAlias.length > 1 && !promisesNoOverlap(fn) ? overlaps : []).map(
    (overlap, index): Recipe => ({
      count: index < 2 ? 67 : 35,
      seed: 100 + index,
      style: index % 2 === 0 ? 'small' : 'ordered',
      overlap,
    }),
  );
  return plain.concat(overlapping);
}

const MAX_POISONED = 4;

/** Each makes one argument poison. Only IR can be run on them. */
export function poisonRecipes(fn: IrFunction): Recipe[] {
  const roles = rolesOf(fn);
  const open = fn.args.filter(
    ({ attributes, index }) => roles[index].kind === 'data' && !hasAttribute(attributes, 'noundef'),
  );
  return open.slice(0, MAX_POISONED).flatMap(({ index }) =>
    [0, 1].map(
      (seed): Recipe => ({
        count: 9 * seed,
        seed,
        style: seed ? 'ordered' : 'small',
        scalars: new Map([[index, undefined]]),
      }),
    ),
  );
}
