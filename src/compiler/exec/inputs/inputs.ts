/** What a function is run on. It is plain data, which the page edits and a permalink carries. */
import type { Lane } from '../../ir/arithmetic';
import type { IrFunction } from '../../ir/function';
import { nameOf } from '../../ir/printer/names';
import type { ScalarType } from '../../ir/types';
import type { Datum } from '../data';
import { type Image, paintBits } from '../image';
import { parseLane, parseScalarType } from '../lane-text';
import { Mark, PAGE_SIZE, type Page } from '../memory';
import { World, type WorldOptions } from '../world';
import { fieldsOf, preset, writableVariable } from './globals';
import { type DataStyle, inventor } from './patterns';

/**
 * A lane is a number such as `-3`, `0xff`, `2.5`, `nan` or `true`, or `poison`. A pointer is `null`, or the name of a buffer or
 * global after `&`, with an offset in bytes if it has one: `&%a`, `&%a+16`, `&@table`.
 */
export type LaneText = string;

export interface ArgumentInput {
  readonly name: string;
  /** As LLVM spells it. Like `name`, it is only a label. */
  readonly type: string;
  /** One for a scalar. An aggregate's scalars come in order. */
  readonly lanes: readonly LaneText[];
}

export interface BufferInput {
  readonly name: string;
  /** The type of one lane: `i8`, `float`, `ptr`. */
  readonly type: string;
  readonly lanes: readonly LaneText[];
  /** How many bytes past a multiple of 64 it starts. */
  readonly misalignment?: number;
}

export interface Inputs {
  readonly args: readonly ArgumentInput[];
  readonly buffers: readonly BufferInput[];
  /** What some writable variables start with, in place of their initialisers. */
  readonly globals?: readonly ArgumentInput[];
  /** Scalable vectors have this many times 128 bits. */
  readonly vscale: number;
  /** How to make up external variables and the results of external functions. */
  readonly style: DataStyle;
  readonly seed: number;
  /** Whether the module's writable variables are made up too, rather than as they are initialised. */
  readonly inventsVariables: boolean;
}

/** The inputs do not suit the function. The message says which, and why. */
export class InputError extends Error {}

const MAX_VSCALE = 16;

export function checkVscale(vscale: number): void {
  if (Number.isInteger(Math.log2(vscale)) && vscale >= 1 && vscale <= MAX_VSCALE) return;
  throw new InputError(`vscale must be 1, 2, 4, 8 or ${MAX_VSCALE}, not ${vscale}`);
}

export interface Buffer {
  readonly name: string;
  readonly type: ScalarType;
  readonly base: number;
  readonly size: number;
  laneAt(index: number): Lane;
}

/** Inputs with their text read, ready for any number of runs. */
export interface Scene {
  readonly args: readonly Datum[];
  readonly buffers: readonly Buffer[];
  newWorld(options: Pick<WorldOptions, 'stepLimit' | 'isStrict' | 'isContrary'>): World;
}

type Surroundings = Pick<Inputs, 'style' | 'seed' | 'inventsVariables'>;

/** Buffers lie at fixed places, below what `malloc` gives. */
export function bufferBase(image: Image, index: number): number {
  return image.hasWideAddresses ? 0x5000_0000_0000 + index * 2 ** 32 : 0x5000_0000 + index * 2 ** 22;
}

export function sceneOf(
  image: Image,
  args: readonly Datum[],
  buffers: readonly Buffer[],
  surroundings: Surroundings,
): Scene {
  const { layout } = image.module;
  const invent = inventor(surroundings.style, surroundings.seed);
  const newWorld: Scene['newWorld'] = (options) => {
    const world = new World(image, { ...options, invent, inventsWritable: surroundings.inventsVariables });
    for (const { name, type, base, size, laneAt } of buffers) {
      const stride = layout.allocSize(type);
      const fill = (page: Page, start: number) => {
        for (let index = Math.floor(start / stride); index * stride < Math.min(start + PAGE_SIZE, size); index++) {
          paintBits(page, index * stride - start, stride, laneAt(index), layout.bigEndian, Mark.poison);
        }
      };
      world.memory.add({ name, base, size, isVisible: true, fill, laneType: type });
    }
    return world;
  };
  return { args, buffers, newWorld };
}

/** Throws an `InputError`. */
export function readInputs(image: Image, fn: IrFunction, inputs: Inputs): Scene {
  const { shapes, module } = image;
  const bases = inputs.buffers.map(({ misalignment = 0 }, index) => bufferBase(image, index) + (misalignment & 63));
  const pointer = (text: string): bigint | undefined => {
    const [, name, offset = 0] = /^&(.+?)([+-]\d+)?$/.exec(text.trim()) ?? [];
    const buffer = inputs.buffers.findIndex((each) => each.name === name);
    if (buffer >= 0) return BigInt(bases[buffer]) + BigInt(offset);
    return name?.[0] === '@' && module.globals.has(name.slice(1))
      ? image.addressOf(name.slice(1)) + BigInt(offset)
      : undefined;
  };
  const read = (owner: string, type: ScalarType, text: string, lane: number): Lane => {
    if (text.trim() === 'poison') return undefined;
    const bits =
      (type.kind === 'pointer' ? pointer(text) : undefined) ?? parseLane(type, module.layout.scalarBits(type), text);
    if (bits === undefined) throw new InputError(`Lane ${lane} of ${owner} is "${text}", which is no ${type.text}`);
    return bits;
  };

  if (inputs.args.length !== fn.args.length) {
    throw new InputError(`${nameOf(fn)} takes ${fn.args.length} arguments, and the inputs have ${inputs.args.length}`);
  }
  const args = fn.args.map((argument) => {
    const { lanes } = inputs.args[argument.index];
    const wanted = shapes.scalarTypes(argument.type).length;
    if (lanes.length !== wanted)
      throw new InputError(
        `${nameOf(argument)} needs ${wanted} lane${wanted === 1 ? '' : 's'}, and has ${lanes.length}`,
      );
    let lane = 0;
    return shapes.build(argument.type, (type) => read(nameOf(argument), type, lanes[lane], lane++));
  });
  const buffers = inputs.buffers.map(({ name, type: typeText, lanes }, index): Buffer => {
    const type = parseScalarType(typeText);
    if (!type) throw new InputError(`The buffer ${name} has the type "${typeText}", which is no scalar type`);
    const bits = lanes.map((text, lane) => read(name, type, text, lane));
    return {
      name,
      type,
      base: bases[index],
      size: bits.length * module.layout.allocSize(type),
      laneAt: (lane) => bits[lane],
    };
  });
  const presets = (inputs.globals ?? []).flatMap(({ name, lanes }) => {
    const variable = writableVariable(image, name);
    if (!variable) throw new InputError(`${name} is no writable variable`);
    const fields = fieldsOf(module.layout, variable.valueType, Number.POSITIVE_INFINITY);
    if (lanes.length > fields.length)
      throw new InputError(`${name} has room for ${fields.length}, not ${lanes.length}`);
    return lanes.map((text, lane) => ({
      variable,
      field: fields[lane],
      bits: read(name, fields[lane].type, text, lane),
    }));
  });
  const scene = sceneOf(image, args, buffers, inputs);
  const newWorld: Scene['newWorld'] = (options) => {
    const world = scene.newWorld(options);
    for (const { variable, field, bits } of presets) preset(world, variable, field, bits);
    return world;
  };
  return { ...scene, newWorld };
}
