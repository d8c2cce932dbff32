/** One build, running in this engine with nothing to call but maths. */
import { AssemblyError, assembleWasm, PAGE_BYTES } from '../compiler/targets/wasm32/binary';
import type { BufferPlan, Build, Growing, Scenario } from './protocol';

/** Between arrays, so that they do not all start in one set of the cache. */
const GAP_BYTES = 320;

const MATHS =
  'sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp expm1 log log1p log2 log10 pow cbrt hypot'.split(
    ' ',
  );
const maths = new Map<string, unknown>([
  ...MATHS.map((name) => [name, Reflect.get(Math, name)] as const),
  ['exp2', (x: number) => 2 ** x],
  ['fmod', (x: number, y: number) => x % y],
  ['round', (x: number) => Math.sign(x) * Math.round(Math.abs(x))],
  ['fmin', (x: number, y: number) => (x < y || Number.isNaN(y) ? x : y)],
  ['fmax', (x: number, y: number) => (x > y || Number.isNaN(y) ? x : y)],
]);

/** With some to spare, since the growth is only estimated. */
export const lanesAt = ({ lanes, degree }: BufferPlan, count: number, scenario: Scenario): number =>
  Math.ceil(lanes * Math.max(1, count / scenario.count) ** degree * (degree > 0 ? 1.25 : 1)) + 64;

export class Instance {
  private args: (number | bigint)[] = [];
  /** The bytes of each array. */
  buffers: Uint8Array[] = [];

  private constructor(
    private readonly exports: WebAssembly.Exports,
    private readonly scenario: Scenario,
  ) {}

  /** Throws an `AssemblyError`. */
  static async of({ title, assembly }: Build, scenario: Scenario): Promise<Instance> {
    const module = await WebAssembly.compile(assembleWasm(assembly, [scenario.symbol]));
    const imports = WebAssembly.Module.imports(module).map(({ name }) => {
      const found = maths.get(name) ?? maths.get(name.replace(/f$/, ''));
      if (!found)
        throw new AssemblyError(`The code of “${title}” calls ${name}, and only maths functions can be called here`);
      return [name, found];
    });
    const { exports } = await WebAssembly.instantiate(module, { env: Object.fromEntries(imports) });
    if (!(scenario.symbol in exports))
      throw new AssemblyError(
        `The code of “${title}” lacks this function. It may have been inlined and dropped, or have failed to compile`,
      );
    return new Instance(exports, scenario);
  }

  /** Lays the arrays out for this count, and fills them. */
  prepare(count: number): void {
    const { scenario, exports } = this;
    const memory = exports.memory as WebAssembly.Memory;
    let end: number = (exports.__heap_base as WebAssembly.Global).value;
    const places = scenario.buffers.map((plan) => {
      const [start, bytes] = [Math.ceil(end / 64) * 64, plan.laneBytes * lanesAt(plan, count, scenario)];
      end = start + bytes + GAP_BYTES;
      return { start, bytes };
    });
    if (end > memory.buffer.byteLength) memory.grow(Math.ceil((end - memory.buffer.byteLength) / PAGE_BYTES));
    this.buffers = places.map(({ start, bytes }, index) => {
      const buffer = new Uint8Array(memory.buffer, start, bytes);
      const { pattern } = scenario.buffers[index];
      for (let at = 0; at < bytes; at += pattern.length) buffer.set(pattern.subarray(0, bytes - at), at);
      return buffer;
    });
    const grown = ({ at, step }: Growing): number => at + step * (count - scenario.count);
    this.args = scenario.args.map((argument) => {
      if (argument.kind === 'pointer') return places[argument.buffer].start + grown(argument.offset);
      return argument.isWide ? BigInt(Math.round(grown(argument.value))) : grown(argument.value);
    });
  }

  /** Gives the last result. */
  call(times = 1): unknown {
    const run = (this.exports[this.scenario.symbol] as (...args: unknown[]) => unknown).bind(undefined, ...this.args);
    for (let left = times; left > 1; left--) run();
    return run();
  }
}
