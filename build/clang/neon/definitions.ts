/** Families of intrinsics, the relatives that follow from them, and the C that defines each. */
import { elementNamed, ending, filling, inC, inLlvm, isQuad, type NeonType, suffixOf, typeOfSlot } from './types.ts';

/** An argument that must be a constant. */
interface Immediate {
  readonly least: number;
  readonly most: number;
}
type Parameter = NeonType | Immediate;

export interface Definition {
  /** The name is `stem`, then `_` and `suffix`. */
  readonly stem: string;
  readonly suffix: string;
  readonly result: NeonType | undefined;
  readonly parameters: readonly Parameter[];
  /** An expression. */
  body(args: readonly string[]): string;
  /** Of one of LLVM's intrinsics that the body calls. */
  readonly declaration?: string;
  /** It is not in the header, and only lends its body to its relatives. */
  readonly isInlined?: boolean;
}

/** What a body is written with. */
export interface Context {
  readonly own: NeonType;
  readonly result: NeonType;
  readonly name: string;
}

/**
 * A C expression of `a`, `b`, `c` and `d`, in which `<SLOT>` is a type, `$` ends a name as this one ends, and `@` is the
 * suffix. Or one of LLVM's intrinsics, which takes the arguments as they are: `llvm.NAME`, or `.NAME` for NEON's own.
 * In those `±` is `s` or `u`, or `f` for floats.
 */
export type Body = string | Template;
export type Template = (context: Context, ...args: string[]) => string;

const isImmediate = (parameter: Parameter): parameter is Immediate => 'least' in parameter;
const nameOf = ({ stem, suffix }: Definition): string => `${stem}_${suffix}`;
const range = (count: number): number[] => [...Array(count).keys()];

export const shuffle = (a: string, b: string, lanes: number, source: (lane: number) => number | string): string =>
  `__builtin_shufflevector(${[a, b, ...range(lanes).map(source)].join(', ')})`;

export const splat = (type: NeonType, value: string): string =>
  type.lanes ? `vdup${ending(type, '_n')}(${value})` : value;

/** `lane` is one of the vector before it. The others are amounts to shift by. */
function immediateOf(slot: string, { bits }: NeonType, before: NeonType): Immediate | undefined {
  const bounds = {
    lane: [0, before.lanes - 1],
    left: [0, bits - 1],
    right: [1, bits],
    long: [0, 2 * bits - 1],
    short: [1, bits / 2],
  };
  const [least, most] = bounds[slot as keyof typeof bounds] ?? [];
  return most === undefined ? undefined : { least, most };
}

function callingLlvm(body: string, slots: readonly string[], definition: Omit<Definition, 'body'>, own: NeonType) {
  const types = [definition.result, ...definition.parameters] as Parameter[];
  const overloads = types.filter((_, index) => slots[index].endsWith('*')) as NeonType[];
  const stem = body.replace(/^\./, 'llvm.aarch64.neon.').replace('±', own.kind === 'p' ? 'u' : own.kind);
  const [result, ...parameters] = types.map((type) => (isImmediate(type) ? 'int' : inC(type)));
  const name = `__llvm_${nameOf(definition as Definition)}`;
  return {
    declaration: `__LLVM ${result} ${name}(${parameters.join(', ')}) __asm__("${[stem, ...overloads.map(inLlvm)].join('.')}");`,
    body: (args: readonly string[]) => `${name}(${args.join(', ')})`,
  };
}

function fill(template: string, own: NeonType, args: readonly string[]): string {
  return template
    .replace(/\b[a-d]\b/g, (letter) => args['abcd'.indexOf(letter)])
    .replace(/<(\w+)>/g, (_, slot) => inC(typeOfSlot(slot, own)))
    .replaceAll('$', ending(own))
    .replaceAll('@', suffixOf(own));
}

const scalarLetters: Readonly<Record<number, string>> = { 8: 'b', 16: 'h', 32: 's', 64: 'd' };

/** By a mark in a name, what stands in its place and the type that the name then means. */
function shapesOf(stem: string, element: NeonType): [stem: string, own: NeonType][] {
  const [half, whole] = [filling(element, 64), filling(element, 128)];
  if (stem.includes('#')) return [[stem.replace('#', scalarLetters[element.bits]), element]];
  if (stem.includes('!')) return [[stem.replace('!', ''), whole]];
  if (!stem.includes('%')) return [[stem, half]];
  return [
    [stem.replace('%', ''), half],
    [stem.replace('%', 'q'), whole],
  ];
}

/**
 * One intrinsic for each name in `members` and each of `suffixes`. A name means vectors of 64 bits. With `%` it also
 * comes with a `q` there, for 128 bits; with `!` it means only those; and with `#` a scalar, whose letter goes there.
 * `=` stands for the result's suffix. `signature` has the slots of `types.ts`, and a star where LLVM's name spells one.
 */
export function family(suffixes: string, signature: string, members: Readonly<Record<string, Body>>): Definition[] {
  const slots = signature.split(' ');
  return Object.entries(members).flatMap(([names, body]) =>
    names.split(' ').flatMap((pattern) =>
      suffixes.split(' ').flatMap((suffix) =>
        shapesOf(pattern, elementNamed(suffix)).map(([marked, own]): Definition => {
          const typeOf = (slot: string): NeonType => typeOfSlot(slot.replace('*', ''), own);
          const result = slots[0] === 'void' ? undefined : typeOf(slots[0]);
          const parameters = slots
            .slice(1)
            .map((slot, index) => immediateOf(slot, own, typeOf(slots[index])) ?? typeOf(slot));
          const head = { stem: marked.replace('=', result ? suffixOf(result) : ''), suffix, result, parameters };
          if (typeof body !== 'string') {
            const context = { own, result: result ?? own, name: head.stem };
            return { ...head, body: (args) => fill(body(context, ...'abcd'), own, args) };
          }
          if (/^(llvm)?\./.test(body)) return { ...head, ...callingLlvm(body, slots, head, own) };
          return { ...head, body: (args) => fill(body, own, args) };
        }),
      ),
    ),
  );
}

/** The same members, named for scalars. */
export const asScalars = (members: Readonly<Record<string, Body>>): Record<string, Body> =>
  Object.fromEntries(Object.entries(members).map(([name, body]) => [name.replace('%', '#'), body]));

const isMacro = ({ parameters }: Definition): boolean => parameters.some(isImmediate);

/** A macro's body is repeated, since its own names for the arguments would hide the caller's. */
const callOf = (base: Definition, args: readonly string[]): string =>
  isMacro(base) || base.isInlined ? `(${base.body(args)})` : `${nameOf(base)}(${args.join(', ')})`;

/** Only multiplications of 16 bits or more take one lane, and their last factor is the one. */
function withLastFrom(
  bases: readonly Definition[],
  tag: string,
  source: (last: NeonType) => Parameter[],
  value: (last: NeonType, args: string[]) => string,
): Definition[] {
  return bases.flatMap((base) => {
    const kept = base.parameters.length - 1;
    const last = base.parameters[kept] as NeonType;
    if (last.bits === 8) return [];
    const parameters = [...base.parameters.slice(0, kept), ...source(last)];
    const body = (args: readonly string[]) => callOf(base, [...args.slice(0, kept), value(last, args.slice(kept))]);
    return { ...base, stem: base.stem + tag, parameters, body, declaration: undefined };
  });
}

/** The relatives that end in `_lane` and `_laneq`. */
export const byLane = (bases: readonly Definition[]): Definition[] =>
  [64, 128].flatMap((bits) =>
    withLastFrom(
      bases,
      bits === 64 ? '_lane' : '_laneq',
      (last) => [filling(last, bits), { least: 0, most: bits / last.bits - 1 }],
      ({ lanes }, [vector, lane]) => (lanes ? shuffle(vector, vector, lanes, () => lane) : `${vector}[${lane}]`),
    ),
  );

/** The relatives that end in `_n`. */
export const byScalar = (bases: readonly Definition[]): Definition[] =>
  withLastFrom(
    bases,
    '_n',
    (last) => [{ ...last, lanes: 0 }],
    (last, [scalar]) => splat(last, scalar),
  );

const highStem = (stem: string): string => stem.replace(/(_n|_[suf]\d+)?$/, '_high$1');

/** The relatives with `_high`, which read the upper halves of their narrow arguments or fill that of their result. */
export const high = (bases: readonly Definition[]): Definition[] =>
  bases.map((base) => {
    const result = base.result as NeonType;
    const head = { ...base, stem: highStem(base.stem), declaration: undefined };
    if (!isQuad(result)) {
      const body = ([low, ...args]: readonly string[]) => `vcombine_${suffixOf(result)}(${low}, ${callOf(base, args)})`;
      return { ...head, result: filling(result, 128), parameters: [result, ...base.parameters], body };
    }
    const narrow = base.parameters.map((type) => (isImmediate(type) || isQuad(type) ? undefined : type));
    return {
      ...head,
      parameters: base.parameters.map((type, index) => (narrow[index] ? filling(narrow[index], 128) : type)),
      body: (args) =>
        callOf(
          base,
          args.map((arg, index) => (narrow[index] ? `vget_high_${suffixOf(narrow[index])}(${arg})` : arg)),
        ),
    };
  });

/** The scalars of 8 and 16 bits, for which LLVM has no intrinsics, as one lane of these vectors. */
export const inOneLane = (bases: readonly Definition[]): Definition[] =>
  bases.map((base) => {
    const types = base.parameters.map((type) => (isImmediate(type) ? undefined : type));
    return {
      stem: base.stem.replace(/(_n)?$/, `${scalarLetters[elementNamed(base.suffix).bits]}$1`),
      suffix: base.suffix,
      result: { ...(base.result as NeonType), lanes: 0 },
      parameters: base.parameters.map((type) => (isImmediate(type) ? type : { ...type, lanes: 0 })),
      body: (args) =>
        `${callOf(
          base,
          args.map((arg, index) => (types[index] ? splat(types[index], arg) : arg)),
        )}[0]`,
    };
  });

/** A function; or a macro where an argument must be constant, whose locals give the others their types. */
export function inHeader(definition: Definition): string[] {
  const { result, parameters, body, declaration } = definition;
  const name = nameOf(definition);
  const names = parameters.map((_, index) => `__${index}`);
  const declared = declaration ? [declaration] : [];
  if (!isMacro(definition)) {
    const list = (parameters as NeonType[]).map((type, index) => `${inC(type)} ${names[index]}`).join(', ');
    return [
      ...declared,
      `__NEON ${result ? inC(result) : 'void'} ${name}(${list}) { ${result ? 'return ' : ''}${body(names)}; }`,
    ];
  }
  const given = parameters.map((_, index) => `__x${index}`);
  const locals = parameters.map((type, index) =>
    isImmediate(type)
      ? `__NEON_CONSTANT(${names[index]}, ${given[index]}, ${type.least}, ${type.most});`
      : `${inC(type)} ${names[index]} = (${given[index]});`,
  );
  const value = result ? `${inC(result)} __result = ${body(names)}; __result` : body(names);
  return [...declared, `#define ${name}(${given.join(', ')}) __extension__ ({ ${locals.join(' ')} ${value}; })`];
}
