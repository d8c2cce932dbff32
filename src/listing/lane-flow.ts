/** Which input lanes make each lane of an instruction's result. */
import { range } from '../compiler/ir/lists';
import { codeTokens, skipBrackets, splitAtCommas, type Token } from './tokens';

export interface LaneOperand {
  readonly name: string;
  /** 1 for a scalar. */
  readonly lanes: number;
}

export type LaneSource = readonly [input: number, lane: number];

export interface LaneFlow {
  readonly inputs: readonly LaneOperand[];
  readonly output: LaneOperand;
  /** For each lane of the output. */
  readonly sources: readonly (readonly LaneSource[])[];
}

/** More cannot be told apart in a diagram. */
const MAX_LANES = 64;

/** For one line of IR. A scalable vector is drawn at its least length. */
export function irLaneFlow(line: string): LaneFlow | undefined {
  const tokens = codeTokens(line, 'ir');
  const at = tokens.findIndex(({ kind }) => kind === 'opcode');
  const lanes = laneCount(tokens.slice(at));
  if (at < 0 || lanes === 1) return undefined;
  const result = tokens[1]?.text === '=' ? tokens[0].text : 'memory';
  const flow = flowOf(tokens[at].text, tokens.slice(at + 1), { name: result, lanes });
  const isDrawable = flow && [flow.output, ...flow.inputs].every((operand) => operand.lanes <= MAX_LANES);
  return isDrawable ? flow : undefined;
}

/** Of the first vector type among `tokens`. A typed pointer to a vector is a scalar. */
function laneCount(tokens: readonly Token[]): number {
  const at = tokens.findIndex(({ kind }, index) => kind === 'number' && tokens[index + 1]?.text === 'x');
  const open = tokens[at - 2]?.text === 'vscale' ? at - 3 : at - 1;
  const isVector = tokens[open]?.text === '<' && tokens[skipBrackets(tokens, open)]?.text !== '*';
  return isVector ? Math.min(Number(tokens[at].text), MAX_LANES + 1) : 1;
}

function nameOf(operand: readonly Token[]): string {
  const last = operand.at(-1);
  return last && last.kind !== 'punctuation' ? last.text : 'constant';
}

function operandOf(tokens: readonly Token[]): LaneOperand {
  return { name: nameOf(tokens), lanes: laneCount(tokens) };
}

/** Each output lane takes the input lanes that lie over the same share of the vector. */
function inPlace(inputs: readonly LaneOperand[], output: LaneOperand): LaneFlow {
  const sources = range(output.lanes).map((lane) =>
    inputs.flatMap(({ lanes }, input) => {
      const first = Math.floor((lane * lanes) / output.lanes);
      const end = Math.ceil(((lane + 1) * lanes) / output.lanes);
      return range(end - first).map((offset): LaneSource => [input, first + offset]);
    }),
  );
  return { inputs, output, sources };
}

/** `output` has the lane count of the line's first vector type. */
function flowOf(opcode: string, rest: readonly Token[], output: LaneOperand): LaneFlow | undefined {
  const parts = splitAtCommas(rest).filter(([first]) => first && first.kind !== 'metadata' && first.text !== 'align');
  const vector = (part: readonly Token[] = []) => ({ name: nameOf(part), lanes: output.lanes });
  const lanesNamedBy = (part: readonly Token[] = []) =>
    part.at(-1)?.kind === 'number' ? [Number(nameOf(part))] : range(output.lanes);

  switch (opcode) {
    case 'load':
      return inPlace([{ ...output, name: 'memory' }], output);
    case 'store':
      return inPlace([vector(parts[0])], output);
    case 'extractelement': {
      const sources = [lanesNamedBy(parts[1]).map((lane): LaneSource => [0, lane])];
      return { inputs: [vector(parts[0])], output: { ...output, lanes: 1 }, sources };
    }
    case 'insertelement': {
      const written = lanesNamedBy(parts[2]);
      const sources = range(output.lanes).map((lane): LaneSource[] => {
        if (!written.includes(lane)) return [[0, lane]];
        return written.length === 1 ? [[1, 0]] : [[0, lane] as const, [1, 0] as const];
      });
      return { inputs: [vector(parts[0]), { name: nameOf(parts[1] ?? []), lanes: 1 }], output, sources };
    }
    case 'shufflevector': {
      const mask = maskOf(parts[2] ?? []);
      const sources = mask.map((index): LaneSource[] =>
        index >= 0 && index < 2 * output.lanes ? [[Number(index >= output.lanes), index % output.lanes]] : [],
      );
      return { inputs: [vector(parts[0]), vector(parts[1])], output: { ...output, lanes: mask.length }, sources };
    }
    case 'call':
      return intrinsicFlow(rest, output.name);
    case 'select':
      return inPlace(parts.map(operandOf), output);
    case 'getelementptr': {
      // The first part is the type that is stepped over. Only a vector operand makes the result a vector.
      const inputs = parts.slice(1).map(operandOf);
      const widest = inputs.find(({ lanes }) => lanes > 1);
      return widest && inPlace(inputs, { ...output, lanes: widest.lanes });
    }
    case 'phi':
    case 'ret':
    case 'alloca':
    case 'invoke':
    case 'va_arg':
    case 'atomicrmw':
    case 'extractvalue':
    case 'insertvalue':
      return undefined;
    default: {
      const to = rest.findIndex(({ text }) => text === 'to');
      if (to < 0) return inPlace(parts.map(vector), output);
      return inPlace([operandOf(rest.slice(0, to))], { ...output, lanes: laneCount(rest.slice(to)) });
    }
  }
}

/** A lane that is poison gives NaN. */
function maskOf(operand: readonly Token[]): number[] {
  const value = operand.length > 0 ? operand.slice(skipBrackets(operand, 0)) : [];
  if (value[0]?.text === '<') return splitAtCommas(value.slice(1, -1)).map((lane) => Number(nameOf(lane)));
  const everyLane = value[0]?.text === 'zeroinitializer' ? 0 : Number(value.at(-2)?.text);
  return range(laneCount(operand)).map(() => everyLane);
}

const laneByLane =
  /^@llvm\.(?:abs|[su](?:min|max)|[su](?:add|sub)\.sat|fma|fmuladd|fabs|sqrt|(?:min|max)(?:num|imum)|copysign|floor|ceil|trunc|round|roundeven|rint|nearbyint|ctpop|ctlz|cttz|bswap|bitreverse|fsh[lr]|vector\.reduce)\./;

function intrinsicFlow(rest: readonly Token[], result: string): LaneFlow | undefined {
  const callee = rest.findIndex(({ kind }) => kind === 'global');
  if (callee < 0 || !laneByLane.test(rest[callee].text) || callee + 1 >= rest.length) return undefined;
  const inputs = splitAtCommas(rest.slice(callee + 2, skipBrackets(rest, callee + 1) - 1)).map(operandOf);
  const output = { name: result, lanes: laneCount(rest.slice(0, callee)) };
  return inPlace(output.lanes === 1 ? inputs : inputs.filter(({ lanes }) => lanes > 1), output);
}
