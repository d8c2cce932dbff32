/**
 * Loads and stores. A program is given four buffers, aligned to 64 bytes: `%ints`, `%floats` and `%doubles` hold its
 * input, and `%out` is for results. Floats stay in buffers of their own, where the driver takes all NaNs as equal.
 */

import { below, condition, convert, operand } from './arithmetic';
import { ifElse, loop } from './control';
import {
  bytesOf,
  elementOf,
  i8,
  i32,
  i64,
  intLike,
  machineScalars,
  randomConstant,
  splat,
  storable,
  type Type,
  typed,
  type Value,
} from './types';
import type { Operation, Writer } from './writer';

export const BUFFER_BYTES = 12_288;
/** Accesses start in so small a window that they often overlap. Results go after it. */
const WINDOW = 512;
const RESULTS = 2048;

export const bufferParameters = ['ptr %ints', 'ptr %floats', 'ptr %doubles', 'ptr %out'];

export function bufferFor({ isFloat, bits }: Type): string {
  if (!isFloat) return '%ints';
  return bits === 32 ? '%floats' : '%doubles';
}

export function offsetBy(w: Writer, pointer: string, bytes: number): string {
  return bytes === 0 ? pointer : w.define(`getelementptr inbounds i8, ptr ${pointer}, i64 ${bytes}`);
}

interface Place {
  readonly operands: readonly Value[];
  /** Writes the address, and gives it with its alignment. */
  write(): { pointer: string; align: number };
}

/** Somewhere in the window, at a constant or computed offset. `least` is the alignment that it must have. */
function somewhere(w: Writer, type: Type, least = type.isFloat ? type.bits / 8 : 1): Place {
  const { random } = w;
  const align = Math.max(least, random.pick([1, 4, 8, 16, 16, 32]));
  const start = (): string => offsetBy(w, bufferFor(type), align * random.int(0, WINDOW / 2 / align));
  if (random.chance(0.05)) {
    const choice = condition(w);
    return {
      operands: [choice],
      write: () => ({ pointer: w.define(`select ${typed(choice)}, ptr ${start()}, ptr ${start()}`), align }),
    };
  }
  if (random.chance(0.75)) return { operands: [], write: () => ({ pointer: start(), align }) };
  const index = w.value(random.pick([i32, i64]));
  const write = () => ({
    pointer: w.define(`getelementptr [${align} x i8], ptr ${start()}, ${typed(below(w, index, 8))}`),
    align,
  });
  return { operands: [index], write };
}

const spell = ({ pointer, align }: { pointer: string; align: number }): string => `ptr ${pointer}, align ${align}`;

function load(w: Writer, type: Type, place = somewhere(w, type)): Value {
  const stored = storable(type);
  const volatile = w.random.chance(0.03) ? 'volatile ' : '';
  return w.result(place.operands, () =>
    w.cast('trunc', w.emit(stored, `load ${volatile}${stored.text}, ${spell(place.write())}`), type),
  );
}

/** A load from a constant address, which needs no other value. */
export function loadInput(w: Writer, type: Type): Value {
  const align = Math.max(type.isFloat ? type.bits / 8 : 1, w.random.pick([1, 8, 16]));
  return load(w, type, {
    operands: [],
    write: () => ({ pointer: offsetBy(w, bufferFor(type), align * w.random.int(0, WINDOW / align)), align }),
  });
}

export function unknown({ type, name }: Value): string[] {
  const stored = storable(type);
  const read = `load ${stored.text}, ptr ${bufferFor(type)}, align 1`;
  return stored === type
    ? [`  ${name} = ${read}`]
    : [`  ${name}.wide = ${read}`, `  ${name} = trunc ${stored.text} ${name}.wide to ${type.text}`];
}

function storeAt(w: Writer, value: Value, place: Place['write']): void {
  w.step(() =>
    w.line(`store ${typed(w.resize(value, storable(value.type), w.random.chance(0.5)))}, ${spell(place())}`),
  );
}

/** Stores a value where nothing else will, so that the driver sees it. */
export function keep(w: Writer, value: Value): void {
  const offset = RESULTS + (w.unit.resultBytes % (BUFFER_BYTES - 2 * RESULTS));
  w.unit.resultBytes += Math.ceil(bytesOf(storable(value.type)) / 16) * 16;
  storeAt(w, value, () => ({
    pointer: offsetBy(w, value.type.isFloat ? bufferFor(value.type) : '%out', offset),
    align: w.random.pick([1, 16]),
  }));
  w.used.add(value);
}

/** Keeps the values from number `first` on that nothing has used. */
export function keepUnused(w: Writer, first: number): void {
  for (const value of w.values.slice(first)) if (!w.used.has(value)) keep(w, value);
}

const isMachineType = (type: Type): boolean => machineScalars.includes(elementOf(type));

function pointersInto(w: Writer, type: Type, indices: Value): string {
  const offsets = w.resize(below(w, indices, 32), intLike(type, w.random.pick([32, 64])), false);
  return `<${type.lanes} x ptr> align ${type.bits / 8} ${w.define(`getelementptr ${elementOf(type).text}, ptr ${bufferFor(type)}, ${typed(offsets)}`)}`;
}

/** With `value`, a masked store or a scatter. Without, a masked load or a gather. */
function maskedAccess(w: Writer, type: Type, isStore: boolean): Value | undefined {
  if (type.lanes === 0 || type.lanes > 16 || !isMachineType(type)) return undefined;
  const mask = w.random.chance(0.2) ? randomConstant(w.random, intLike(type, 1)) : condition(w, type.lanes);
  const value = operand(w, type);
  const indices = w.random.chance(0.4) ? w.value(intLike(type, 32)) : undefined;
  const place = indices ? undefined : somewhere(w, type);
  const call = (): string => {
    const at = place?.write();
    const pointer = indices ? pointersInto(w, type, indices) : `ptr align ${at?.align} ${at?.pointer}`;
    const suffix = `${type.suffix}.${indices ? `v${type.lanes}` : ''}p0`;
    if (isStore)
      return w.callText(`masked.${indices ? 'scatter' : 'store'}.${suffix}`, 'void', [
        typed(value),
        pointer,
        typed(mask),
      ]);
    return w.callText(`masked.${indices ? 'gather' : 'load'}.${suffix}`, type.text, [
      pointer,
      typed(mask),
      typed(value),
    ]);
  };
  if (!isStore) return w.result([mask, value], () => w.emit(type, call()));
  w.step(() => w.line(call()));
  return value;
}

const atomic: Operation = (w, type) => {
  if (type.isFloat || !machineScalars.includes(type)) return undefined;
  const [a, b, place] = [w.value(type), operand(w, type), somewhere(w, type, type.bits / 8)];
  const ordering = w.random.pick(['monotonic', 'acquire', 'seq_cst']);
  return w.result([a, b], () => {
    const { pointer, align } = place.write();
    const operation = w.random.pick(['xchg', 'add', 'sub', 'and', 'nand', 'or', 'xor', 'max', 'umin']);
    if (w.random.chance(0.6))
      return w.emit(type, `atomicrmw ${operation} ptr ${pointer}, ${typed(a)} ${ordering}, align ${align}`);
    const old = w.emit(type, `load atomic ${type.text}, ptr ${pointer} ${ordering}, align ${align}`);
    const expected = w.select(w.compare('slt', a, 0), old, a);
    const pair = w.define(
      `cmpxchg ptr ${pointer}, ${typed(expected)}, ${typed(b)} ${ordering} monotonic, align ${align}`,
    );
    return w.emit(type, `extractvalue { ${type.text}, i1 } ${pair}, 0`);
  });
};

/** Reads a local array, of a fixed or computed size, after filling it and changing one element. */
const localArray: Operation = (w, type) => {
  if (storable(type) !== type || type.isFloat || bytesOf(type) > 64) return undefined;
  const [a, index, other] = [w.value(type), w.value(i32), w.value(i32)];
  const align = w.random.pick([1, 16, 16, 32, 64]);
  const fixed = w.random.chance(0.7) ? w.alloca(`[256 x i8], align ${align}`) : undefined;
  return w.result([a, index, other], () => {
    const saved = fixed ?? w.define(w.callText('stacksave.p0', 'ptr', []));
    const array = fixed ?? w.define(`alloca i8, ${typed(w.binary('add', below(w, other, 64), 256))}, align ${align}`);
    w.line(w.callText('memcpy.p0.p0.i64', 'void', [`ptr ${array}`, 'ptr %ints', 'i64 256', 'i1 false']));
    const element = (at: Value): string =>
      w.define(`getelementptr [${bytesOf(type)} x i8], ptr ${array}, ${typed(below(w, at, 4))}`);
    w.line(`store ${typed(a)}, ptr ${element(index)}, align 1`);
    const value = w.emit(type, `load ${type.text}, ptr ${element(other)}, align 1`);
    if (!fixed) w.line(w.callText('stackrestore.p0', 'void', [`ptr ${saved}`]));
    return value;
  });
};

const tableLookUp: Operation = (w, type) => {
  if (!isMachineType(type) || type.lanes > 8) return undefined;
  const index = w.value(i32);
  const table = w.unit.fresh('@self.table');
  const entries = Array.from({ length: 4 }, () => typed(randomConstant(w.random, type)));
  w.unit.parts.push(
    `${table} = ${w.random.pick(['', 'internal ', 'private '])}${w.random.pick(['constant', 'global'])} [4 x ${type.text}] [${entries.join(', ')}]`,
  );
  return w.result([index], () => {
    const at = w.random.chance(0.3) ? `i32 ${w.random.int(0, 3)}` : typed(below(w, index, 4));
    return w.emit(
      type,
      `load ${type.text}, ptr ${w.define(`getelementptr [4 x ${type.text}], ptr ${table}, i32 0, ${at}`)}`,
    );
  });
};

/** Keeps a vector of pointers in a variable, which a loop sometimes changes, and gives the offsets that it ends with. */
const pointerVariable: Operation = (w, type) => {
  if (type.isFloat || type.lanes < 2 || type.lanes > 8) return undefined;
  const [first, second, seed] = [w.value(type), w.value(type), w.value(i32)];
  const [pointers, offsets] = [`<${type.lanes} x ptr>`, intLike(type, 64)];
  const slot = w.alloca(`[2 x ${pointers}]`);
  return w.result([first, second, seed], () => {
    const at = w.define(`getelementptr ${pointers}, ptr ${slot}, ${typed(below(w, seed, 2))}`);
    const store = (value: Value) =>
      w.line(
        `store ${pointers} ${w.define(`getelementptr i8, ptr %ints, ${typed(w.resize(value, offsets, false))}`)}, ptr ${at}`,
      );
    store(first);
    loop(w, below(w, seed, 8), [], ({ counter }) => {
      const change = (): Value[] => {
        store(second);
        return [];
      };
      return ifElse(w, w.compare('eq', counter, 3), [], [change, []]);
    });
    const asNumbers = (text: string): Value =>
      w.emit(offsets, `ptrtoint ${pointers} ${w.define(text)} to ${offsets.text}`);
    const start = asNumbers(`getelementptr i8, ptr %ints, ${typed(splat(offsets, 0))}`);
    // Only these bits of a distance are the same on every machine.
    const distance = w.binary(
      'and',
      w.binary('sub', asNumbers(`load ${pointers}, ptr ${at}`), start),
      splat(offsets, 0xffff_ffff),
    );
    return w.resize(distance, type, false);
  });
};

const extendingLoad: Operation = (w, type) => {
  const narrow = loadInput(w, intLike(type, w.random.pick([8, 16, 32])));
  w.used.add(narrow);
  return w.result([narrow], () => convert(w, narrow, type));
};

export const memoryOperations: readonly (readonly [number, Operation])[] = [
  [6, (w, type) => load(w, type)],
  [3, extendingLoad],
  [3, (w, type) => maskedAccess(w, type, false)],
  [1, atomic],
  [1, localArray],
  [1, tableLookUp],
  [1, pointerVariable],
];

function blockOperation(w: Writer): void {
  const [to, from, byte, count] = [somewhere(w, i8), somewhere(w, i8), operand(w, i8), w.value(i64)];
  w.step(() => {
    const size = w.random.chance(0.8) ? `i64 ${w.random.int(0, 100)}` : typed(below(w, count, 64));
    const [name, source] = w.random.chance(0.5)
      ? ['memset.p0', typed(byte)]
      : ['memmove.p0.p0', `ptr ${from.write().pointer}`];
    w.line(w.callText(`${name}.i64`, 'void', [`ptr ${to.write().pointer}`, source, size, 'i1 false']));
  });
}

function update(w: Writer, type: Type): void {
  const [change, place] = [operand(w, type), somewhere(w, type)];
  w.step(() => {
    const at = spell(place.write());
    const opcode = type.isFloat ? 'fadd' : w.random.pick(['add', 'sub', 'and', 'or', 'xor']);
    w.line(`store ${typed(w.binary(opcode, w.emit(type, `load ${type.text}, ${at}`), change))}, ${at}`);
  });
}

/** Changes the input, so that the order of accesses matters. */
export function writeMemory(w: Writer): void {
  const type = w.random.pick(w.style.types);
  const choice = w.random.int(0, 9);
  if (choice === 0) blockOperation(w);
  else if (choice <= 2) update(w, storable(type));
  else if (choice > 4 || !maskedAccess(w, type, true)) storeAt(w, operand(w, type), somewhere(w, type).write);
}
