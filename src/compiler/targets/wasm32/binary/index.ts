/**
 * Assembles and links one file into a module that stands alone. Its memory has the stack, then the data, then room from
 * `__heap_base` on. A function that the file only declares is imported from `env`.
 */
import { alignTo } from '../../../ir/data-layout';
import { encode, type Linker, littleEndian, signed, typeCodes, unsigned } from './instructions';
import { AssemblyError, type AssemblyFile, type Code, type Piece, parseAssembly, SYMBOL, unquoted } from './parse';

export { AssemblyError };

export const PAGE_BYTES = 1 << 16;
/** The stack comes first, so that it traps when it overflows. */
const STACK_BYTES = 1 << 20;
const MAX_DATA_BYTES = 1 << 30;
const START = '__wasm_call_ctors';
const Section = {
  type: 1,
  import: 2,
  function: 3,
  table: 4,
  memory: 5,
  global: 6,
  export: 7,
  start: 8,
  element: 9,
  code: 10,
  data: 11,
} as const;
const Kind = { function: 0, memory: 2, global: 3 } as const;

type Bytes = readonly number[];
const sized = (bytes: Bytes): number[] => [...unsigned(bytes.length), ...bytes];
const vector = (items: readonly Bytes[]): number[] => [...unsigned(items.length), ...items.flat()];
const named = (name: string): number[] => sized([...new TextEncoder().encode(unquoted(name))]);
const constant = (value: number): number[] => [0x41, ...signed(BigInt(value)), 0x0b];
const sizeOf = (piece: Piece): number =>
  typeof piece === 'number' ? piece : 'bytes' in piece ? piece.bytes : piece.length;
const symbolsIn = (text: string): string[] =>
  Array.from(text.matchAll(new RegExp(`(?<![\\w.])(?:${SYMBOL.source})`, 'g')), ([name]) => name);

/** `roots`, and every symbol that they lead to. */
function reachedFrom(roots: readonly string[], { functions, variables, aliases }: AssemblyFile): Set<string> {
  const reached = new Set(roots);
  for (const name of reached) {
    const texts = [
      ...(functions.get(name)?.body ?? []).flatMap((step) =>
        /^(call|i\d\d\.const)$|\.(load|store)/.test(step.name) ? step.operands.split(':p2align')[0] : [],
      ),
      ...(variables.get(name)?.pieces ?? []).flatMap((piece) =>
        typeof piece === 'object' && 'expression' in piece ? piece.expression : [],
      ),
      aliases.get(name) ?? '',
    ];
    for (const text of texts) for (const symbol of symbolsIn(text)) reached.add(symbol);
  }
  return reached;
}

function encodeType(signature: string): number[] {
  const [parameters, results] = signature
    .split('->')
    .map((list) => (list.match(/\w+/g) ?? []).map((type) => [typeCodes[type]]));
  return [0x60, ...vector(parameters), ...vector(results)];
}

/** It exports `memory`, `__heap_base`, and the functions named in `only`, or else all that are not local. Throws an `AssemblyError`. */
export function assembleWasm(text: string, only?: readonly string[]): Uint8Array<ArrayBuffer> {
  const file = parseAssembly(text);
  const { types, functions, variables, aliases } = file;
  const constructors = file.constructors.toSorted((a, b) => a.priority - b.priority);
  if (constructors.length > 0) {
    const calls = constructors.map(({ name }) => ({ name: 'call', operands: name }));
    types.set(START, '() -> ()');
    functions.set(START, { locals: [], body: [...calls, { name: 'end_function', operands: '' }] });
  }
  const exported = [...functions.keys()].filter((name) =>
    only ? only.includes(unquoted(name)) : file.exported.has(name),
  );
  const reached = [...reachedFrom([...exported, ...(functions.has(START) ? [START] : [])], file)].filter(
    (name) => !aliases.has(name),
  );
  const missing = reached.find((name) => !types.has(name) && !variables.has(name));
  if (missing) throw new AssemblyError(`The variable ${missing} is not defined here, so the module cannot stand alone`);
  const imports = reached.filter((name) => types.has(name) && !functions.has(name));
  const defined = reached.filter((name) => functions.has(name));
  const indices = new Map([...imports, ...defined].map((name, index) => [name, index]));

  const addresses = new Map<string, number>();
  let end = STACK_BYTES;
  for (const name of reached) {
    const variable = variables.get(name);
    if (!variable) continue;
    end = alignTo(end, variable.align);
    addresses.set(name, end);
    end = variable.pieces.reduce<number>((at, piece) => at + sizeOf(piece), end);
  }
  if (end > MAX_DATA_BYTES) throw new AssemblyError('The variables take more than the limit of 1 GiB');

  const signatures: string[] = [];
  const linker: Linker = {
    functionIndex: (name) => indices.get(name) ?? linker.functionIndex(aliases.get(name) as string),
    typeIndex: (signature) =>
      signatures.includes(signature) ? signatures.indexOf(signature) : signatures.push(signature) - 1,
    evaluate: (expression) =>
      Array.from(expression.matchAll(new RegExp(`([+-]?)\\s*(?:(\\d\\w*)|(${SYMBOL.source}))`, 'g'))).reduce(
        (sum, [, sign, number, name]) => {
          // The table's first entry stays empty, for the null pointer.
          const term = aliases.has(name)
            ? linker.evaluate(aliases.get(name) as string)
            : BigInt(number ?? addresses.get(name) ?? linker.functionIndex(name) + 1);
          return sign === '-' ? sum - term : sum + term;
        },
        0n,
      ),
  };
  const typeOf = (name: string): number[] => unsigned(linker.typeIndex(types.get(name) as string));
  const bodyOf = ({ locals, body }: Code): number[] =>
    sized([...vector(locals.map((type) => [1, typeCodes[type]])), ...body.flatMap((step) => encode(step, linker))]);
  const segmentOf = ([name, address]: [string, number]): number[][] => {
    const { pieces = [] } = variables.get(name) ?? {};
    const written = pieces.slice(0, pieces.findLastIndex((piece) => typeof piece !== 'number') + 1);
    const bytes = written.flatMap((piece): number[] => {
      if (typeof piece === 'number') return new Array(piece).fill(0);
      return 'expression' in piece ? littleEndian(linker.evaluate(piece.expression), piece.bytes) : [...piece];
    });
    return bytes.length > 0 ? [[0, ...constant(address), ...sized(bytes)]] : [];
  };

  const heap = alignTo(end, 16);
  const later: Record<number, Bytes | undefined> = {
    [Section.import]: vector(imports.map((name) => [...named('env'), ...named(name), Kind.function, ...typeOf(name)])),
    [Section.function]: vector(defined.map(typeOf)),
    [Section.table]: vector([[0x70, 0, ...unsigned(indices.size + 1)]]),
    [Section.memory]: vector([[0, ...unsigned(Math.ceil(heap / PAGE_BYTES))]]),
    [Section.global]: vector([
      [typeCodes.i32, 1, ...constant(STACK_BYTES)],
      [typeCodes.i32, 0, ...constant(heap)],
    ]),
    [Section.export]: vector([
      [...named('memory'), Kind.memory, 0],
      [...named('__heap_base'), Kind.global, 1],
      ...exported.map((name) => [...named(name), Kind.function, ...unsigned(linker.functionIndex(name))]),
    ]),
    [Section.start]: functions.has(START) ? unsigned(linker.functionIndex(START)) : undefined,
    [Section.element]: vector([[0, ...constant(1), ...vector([...indices.values()].map(unsigned))]]),
    [Section.code]: vector(defined.map((name) => bodyOf(functions.get(name) as Code))),
    [Section.data]: vector([...addresses].flatMap(segmentOf)),
  };
  const sections = Object.entries({ ...later, [Section.type]: vector(signatures.map(encodeType)) });
  return Uint8Array.from([
    0,
    0x61,
    0x73,
    0x6d,
    1,
    0,
    0,
    0,
    ...sections.flatMap(([id, bytes]) => (bytes ? [Number(id), ...sized(bytes)] : [])),
  ]);
}
