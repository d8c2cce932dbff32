/** Registers and memory as rows of text. */
import type { Buffer } from '../../compiler/exec/inputs/inputs';
import { parseScalarType, spellLane } from '../../compiler/exec/lane-text';
import type { Memory, Region } from '../../compiler/exec/memory';
import type { IsUnsigned } from '../../compiler/exec/signedness';
import type { World } from '../../compiler/exec/world';
import { type Lane, regroupLanes, wrap } from '../../compiler/ir/arithmetic';
import { range } from '../../compiler/ir/lists';
import { i8, ptr, type ScalarType } from '../../compiler/ir/types';
import { peek } from './memory-lanes';
import type { Cell, Notation, Strip, Wire } from './protocol';
import { bitsOf } from './register-views';
import { type Held, MAX_LANES, type Observation } from './watcher';

const MAX_MEMORY_LANES = 160;
const MAX_OBJECTS = 12;

export interface Spelling extends Notation {
  readonly isUnsigned: IsUnsigned;
}

function spell(type: ScalarType, lane: Lane, { format, isUnsigned }: Spelling, memory: Memory): string {
  const bits = bitsOf(type);
  if (lane === undefined) return 'poison';
  if (bits === 1) return String(lane);
  if (format === 'hex') return lane.toString(16).padStart(Math.ceil(bits / 4), '0');
  const object = type.kind === 'int' && bits === 64 ? memory.regionBelow(Number(lane))?.spec : undefined;
  if (object?.isVisible && lane <= object.base + object.size) return spellLane(ptr, lane, memory);
  return spellLane(type, lane, memory, isUnsigned);
}

/** A vector's bits as lanes of the chosen type, if they divide into those. */
export function reinterpret(held: Held, { element }: Notation, memory: Memory): Held {
  const type = parseScalarType(element);
  const [from, count] = [bitsOf(held.type), held.lanes.length];
  if (!type || type === held.type || count === 1 || from === 1 || (from * count) % bitsOf(type) !== 0) return held;
  return { ...held, type, noise: undefined, lanes: regroupLanes(held.lanes, from, bitsOf(type), memory.bigEndian) };
}

type Look = Pick<Cell, 'hue' | 'isInactive'>;

/** Gives lanes colours that stay with them, so that an exchange and its undoing can be seen. */
export class Dyes {
  private readonly looks = new Map<unknown, readonly Look[]>();

  of({ key, lanes, addresses, inactive }: Held): Look[] {
    const known = addresses ? inOrder(lanes) : (this.looks.get(key) ?? []);
    return lanes.slice(0, MAX_LANES).map((_, lane) => {
      const look = lanes.length > 1 ? known[Math.floor((lane * known.length) / Math.min(lanes.length, MAX_LANES))] : {};
      return { hue: look?.hue, isInactive: inactive ? inactive[lane] : look?.isInactive };
    });
  }

  /** Passes colours along the wires, and gives those of the inputs and the outputs. */
  follow({ inputs, outputs, wires }: Observation): [inputs: Look[][], outputs: Look[][]] {
    let before = inputs.map((input) => this.of(input));
    if (wires.every(({ input, from }) => before[input][from]?.hue === undefined)) {
      before = inputs.map(({ lanes, type }, input) =>
        before[input].map((look, lane) =>
          lanes.length > 1 && bitsOf(type) > 1 ? { ...look, hue: lane / lanes.length } : look,
        ),
      );
    }
    const hueOf = (wire: Wire) => before[wire.input][wire.from]?.hue;
    const after = outputs.map(({ key, lanes, inactive }, output) => {
      const looks = lanes.slice(0, MAX_LANES).map((_, lane): Look => {
        const arriving = wires.filter((wire) => wire.output === output && wire.to === lane);
        const chief = arriving.find(({ isCopy }) => isCopy) ?? arriving.find((wire) => hueOf(wire) !== undefined);
        return { hue: chief && hueOf(chief), isInactive: inactive?.[lane] };
      });
      this.looks.set(key, looks);
      return looks;
    });
    return [before, after];
  }
}

const inOrder = (lanes: readonly Lane[]): Look[] =>
  range(Math.min(lanes.length, MAX_LANES)).map((lane) => ({ hue: lane / Math.min(lanes.length, MAX_LANES) }));

export function stripOf(held: Held, looks: readonly Look[], notation: Spelling, memory: Memory): Strip {
  const { name, type, lanes, addresses } = held;
  const cells = lanes.slice(0, MAX_LANES).map((lane, index): Cell => {
    if (held.noise?.[index]) return { text: '?', isInactive: true };
    const text = addresses && !memory.regionAt(addresses[index], 1) ? '' : spell(type, lane, notation, memory);
    return { text, ...looks[index] };
  });
  const strip = { name, type: type.text, cells, first: 0, length: lanes.length };
  const object = addresses?.length ? memory.regionBelow(addresses[0])?.spec : undefined;
  if (!addresses || !object?.isVisible) return { ...strip, isMemory: addresses !== undefined };
  const [first, last] = [0, -1].map((at) =>
    Math.floor((((addresses.at(at) as number) - object.base) * 8) / bitsOf(type)),
  );
  return { ...strip, isMemory: true, name: `${name}[${first === last ? first : `${first}…${last}`}]` };
}

export interface Access {
  readonly kind: 'read' | 'write';
  readonly address: number;
  readonly size: number;
}

export interface MemoryScene {
  readonly world: World;
  readonly buffers: readonly Buffer[];
  /** Those of the current instruction. */
  readonly accesses: readonly Access[];
  readonly atStart: Memory;
  /** What this stage and the original leave in the end, if they differ. */
  readonly atEnd: { readonly actual: Memory; readonly expected: Memory } | undefined;
}

function textAt(memory: Memory, address: number, type: ScalarType, notation: Spelling): string {
  const lane = peek(memory, address, Math.ceil(bitsOf(type) / 8));
  return spell(type, lane && wrap(bitsOf(type), lane), notation, memory);
}

/** The right value of a lane that has come to its last value, if that is wrong. */
export function expectedAt(
  { world, atEnd }: MemoryScene,
  address: number,
  type: ScalarType,
  notation: Spelling,
): string | undefined {
  if (!atEnd) return undefined;
  const [now, actual, expected] = [world.memory, atEnd.actual, atEnd.expected].map((memory) =>
    textAt(memory, address, type, notation),
  );
  return now === actual && now !== expected && expected !== 'poison' ? expected : undefined;
}

/** The buffers, and every other object that the run has touched. A long one shows the part at hand. */
export function memoryStrips(scene: MemoryScene, notation: Spelling): Strip[] {
  const { world, buffers, accesses, atStart } = scene;
  const { memory, shapes } = world;
  const isShown = ({ spec, touchedTo }: Region) =>
    spec.isVisible && (touchedTo > 0 || buffers.some(({ base }) => base === spec.base));
  const stripFor = (region: Region): Strip => {
    const { name, base, size } = region.spec;
    const type = parseScalarType(notation.element) ?? region.spec.laneType ?? i8;
    const [stride, bytes] = [shapes.allocSize(type), shapes.storeSize(type)];
    const length = Math.floor(size / stride);
    const here = accesses.filter(({ address }) => address >= base && address < base + size);
    const focus = Math.floor((here.length > 0 ? here[0].address - base : region.touchedTo) / stride);
    const first = Math.max(Math.min(focus - (focus % 32) - 32, length - MAX_MEMORY_LANES), 0);
    const cells = range(Math.min(length, MAX_MEMORY_LANES)).map((index): Cell => {
      const at = base + (first + index) * stride;
      const text = textAt(memory, at, type, notation);
      const access = here.findLast(({ address, size }) => address < at + bytes && at < address + size);
      const earlier = text === textAt(atStart, at, type, notation) ? undefined : 'written';

      return {
        text,
        mark: access ? (access.kind === 'read' ? 'read' : 'changed') : earlier,
        expected: expectedAt(scene, at, type, notation),
      };
    });
    return { name, type: type.text, cells, first, length, isMemory: true };
  };
  return memory.regions.filter(isShown).slice(-MAX_OBJECTS).map(stripFor);
}
