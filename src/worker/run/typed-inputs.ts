/** Inputs that the user typed outlast edits of the function. They follow each parameter's name, and take its new type. */
import type { Image } from '../../compiler/exec/image';
import { fieldsOf, regionOf, writableVariable } from '../../compiler/exec/inputs/globals';
import type { ArgumentInput, BufferInput, Scene } from '../../compiler/exec/inputs/inputs';
import { parseLane, parseScalarType, pointerText, spellLane } from '../../compiler/exec/lane-text';
import { signednessOf } from '../../compiler/exec/signedness';
import type { IrFunction } from '../../compiler/ir/function';
import type { ScalarType } from '../../compiler/ir/types';
import type { Prepared } from './prepare';
import type { Inputs } from './protocol';

const POINTER = /^&(.+?)([+-]\d+)?$/;
const isPointer = (text: string) => POINTER.test(text) || text === 'null';

/** `made` are made-up inputs for the function as it is now. They stand in for whatever no longer fits. */
export function fitInputs(image: Image, fn: IrFunction, typed: Inputs, made: Inputs): Inputs {
  const { layout } = image.module;
  const named = <Row extends ArgumentInput>(rows: readonly Row[], name: string) =>
    rows.find((row) => row.name === name);
  // A parameter whose name is new, in the place of one whose name is gone, has been renamed.
  const newNames = new Map(
    typed.args.flatMap(({ name }, index) => {
      const now = made.args.length === typed.args.length ? made.args[index].name : name;
      return named(made.args, name) || named(typed.args, now) ? [] : [[name, now] as const];
    }),
  );
  const newName = (name: string) => newNames.get(name) ?? name;
  const sizeOf = (buffer: BufferInput | undefined) => {
    const type = buffer && parseScalarType(buffer.type);
    return type ? layout.allocSize(type) : Number.NaN;
  };
  // A pointer stays at the same element.
  const repoint = (text: string) => {
    const [, name, offset = 0] = POINTER.exec(text) ?? [];
    if (name === undefined) return text;
    const scale = sizeOf(named(made.buffers, newName(name))) / sizeOf(named(typed.buffers, name)) || 1;
    return scale === 1 && !newNames.has(name) ? text : pointerText(newName(name), Math.round(Number(offset) * scale));
  };
  const moved = <Row extends ArgumentInput>(row: Row): Row => ({
    ...row,
    name: newName(row.name),
    lanes: row.lanes.map(repoint),
  });
  const suits = (type: ScalarType | undefined, text: string) =>
    type?.kind === 'pointer'
      ? isPointer(text)
      : type && !isPointer(text) && parseLane(type, layout.scalarBits(type), text) !== undefined;

  const [oldArgs, oldBuffers] = [typed.args.map(moved), typed.buffers.map(moved)];
  const args = made.args.map((fresh, index) => {
    const old = named(oldArgs, fresh.name);
    // With its type unchanged, a lane that does not fit is a slip of the user's, which the run reports.
    if (!old || (old.type === fresh.type && !fresh.type.includes('vscale'))) return old ?? fresh;
    const types = image.shapes.scalarTypes(fn.args[index].type);
    const lanes = fresh.lanes.map((lane, at) => old.lanes[at] ?? lane);
    return old.type === fresh.type || lanes.every((text, at) => suits(types[at], text)) ? { ...fresh, lanes } : fresh;
  });
  const keptBuffers = oldBuffers.map((old) => {
    const fresh = named(made.buffers, old.name);
    if (!fresh || fresh.type === old.type) return old;
    return old.lanes.every((text) => suits(parseScalarType(fresh.type), text)) ? { ...fresh, lanes: old.lanes } : fresh;
  });
  const globals = typed.globals?.map(moved).flatMap((old) => {
    const type = writableVariable(image, old.name)?.valueType;
    if (!type || type.text === old.type) return type ? old : [];
    const fields = fieldsOf(layout, type, Number.POSITIVE_INFINITY);
    const lanes = old.lanes.slice(0, fields.length);
    return lanes.every((text, at) => suits(fields[at].type, text)) ? { ...old, type: type.text, lanes } : [];
  });

  const all = keptBuffers.concat(made.buffers.filter(({ name }) => !named(keptBuffers, name)));
  const reached = new Set<ArgumentInput>([...args, ...(globals ?? [])]);
  for (const { lanes } of reached) {
    for (const text of lanes) {
      const buffer = named(all, POINTER.exec(text)?.[1] ?? '');
      if (buffer) reached.add(buffer);
    }
  }
  // One that an argument is named after stays, so that a pointer can be half typed.
  const buffers = all.filter(
    (buffer) => reached.has(buffer) || (keptBuffers.includes(buffer) && named(made.buffers, buffer.name)),
  );
  return { ...typed, args, buffers, ...(globals && { globals }) };
}

/** The writable globals that the function reads, each with what it starts with, as far as it is read. */
export function globalsRead({ fn, scene, startOriginal }: Prepared): ArgumentInput[] {
  const run = startOriginal();
  const { memory, image } = run.world;
  const reach = new Map<string, number>();
  memory.observer = (kind, address, size) => {
    const spec = kind === 'read' ? memory.regionBelow(address)?.spec : undefined;
    if (spec) reach.set(spec.name, Math.max(reach.get(spec.name) ?? 0, address + size - spec.base));
  };
  run.finish();
  return [...reach].flatMap(([name, end]) => startingValue(scene, image, fn, name, end) ?? []);
}

function startingValue(scene: Scene, image: Image, fn: IrFunction, name: string, end: number) {
  const variable = writableVariable(image, name);
  if (!variable) return undefined;
  const { layout } = image.module;
  const world = scene.newWorld({ stepLimit: 0 });
  const [region, isUnsigned] = [regionOf(world, variable), signednessOf(fn)];
  const lanes = fieldsOf(layout, variable.valueType, Math.min(end, region.spec.size)).map(({ type, offset }) => {
    const bits = BigInt.asUintN(layout.scalarBits(type), region.bitsAt(offset, layout.storeSize(type)));
    const object = type.kind === 'pointer' ? image.codeAt(bits) : undefined;
    return object?.kind === 'function' ? `&@${object.name}` : spellLane(type, bits, world.memory, isUnsigned);
  });
  return lanes.length > 0 ? { name, type: variable.valueType.text, lanes } : undefined;
}
