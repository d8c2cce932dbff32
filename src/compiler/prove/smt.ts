/** Writes terms as SMT-LIB. Names go by order of use, so the same question about another lane is the same text. */
import { formatShapes, type IeeeFormat, toSigned } from '../ir/arithmetic';
import { isFixed, type Term, termsIn } from './terms';

const sortOf = (width: number) => `(_ BitVec ${width})`;
const literal = (width: number, value: bigint) => `(_ bv${value} ${width})`;

function floatIndices(format: string): string {
  const { width, fractionBits } = formatShapes[format as IeeeFormat];
  return `${width - fractionBits - 1} ${fractionBits + 1}`;
}

/** Whether a rough script takes it for an unknown function. That is enough where both sides do the same arithmetic. */
export function isCostly({ op, args }: Term): boolean {
  return op === 'float' || op === 'mul' || /div|rem/.test(op) || (op === 'initial' && args.length > 1);
}

class Script {
  readonly lines: string[] = [];
  private readonly names = new Map<Term, string>();
  private readonly functions = new Map<string, string>();
  /** The objects that are read at an offset that is not constant. The bytes of the others are plain variables. */
  private readonly indexed: ReadonlySet<string>;

  constructor(
    roots: readonly Term[],
    private readonly isRough: boolean,
  ) {
    const terms = termsIn(roots);
    this.indexed = new Set(
      terms.filter(({ op, args }) => op === 'initial' && !isFixed(args[0])).map(({ name }) => name),
    );
    for (const term of terms) if (!isFixed(term)) this.define(term);
  }

  /** A term of one bit is a `Bool`. */
  readonly nameOf = (term: Term): string => {
    if (!isFixed(term)) return this.names.get(term) as string;
    return term.width === 1 ? String(term.value === 1n) : literal(term.width, term.value);
  };

  readonly bitsOf = (term: Term): string =>
    term.width === 1 ? `(ite ${this.nameOf(term)} #b1 #b0)` : this.nameOf(term);

  private define(term: Term): void {
    const name = `t${this.names.size}`;
    const { width } = term;
    const body = this.directly(term) ?? (width === 1 ? `(= ${this.asBits(term, name)} #b1)` : this.asBits(term, name));
    this.lines.push(`(define-fun ${name} () ${width === 1 ? 'Bool' : sortOf(width)} ${body})`);
    this.names.set(term, name);
  }

  private call(key: string, args: readonly Term[], result: string): string {
    const type = `(${args.map(({ width }) => sortOf(width)).join(' ')}) ${result}`;
    let name = this.functions.get(key + type);
    if (name === undefined) {
      name = `f${this.functions.size}`;
      this.functions.set(key + type, name);
      this.lines.push(`(declare-fun ${name} ${type})`);
    }
    return args.length > 0 ? `(${name} ${args.map(this.bitsOf).join(' ')})` : name;
  }

  /** For what may be a `Bool` with no conversion. */
  private directly({ op, args, width, id }: Term): string | undefined {
    if (op === 'ite') return `(ite ${args.map(this.nameOf).join(' ')})`;
    if (op === 'eq' || op === 'ult' || op === 'slt')
      return `(${op === 'eq' ? '=' : `bv${op}`} ${args.map(this.bitsOf).join(' ')})`;
    if (width > 1) return undefined;
    if (op === 'variable') return this.call(`${id}`, [], 'Bool');
    return /^(and|or|xor)$/.test(op) ? `(${op} ${args.map(this.nameOf).join(' ')})` : undefined;
  }

  private asBits(term: Term, own: string): string {
    const { op, width, args, value, name, zeros, id } = term;
    const sort = sortOf(width);
    const texts = args.map(this.bitsOf);
    if (op === 'initial') {
      if (args.length > 1 && !this.isRough) return this.call('memory', [args[1]], sort);
      return this.indexed.has(name) ? this.call(name, [args[0]], sort) : this.call(`${id}`, [], sort);
    }
    if (op === 'opaque' || (this.isRough && isCostly(term))) return this.call(op + name, args, sort);
    switch (op) {
      case 'variable': {
        const free = this.call(`${id}`, [], sortOf(width - zeros));
        return zeros > 0 ? `(concat ${free} ${literal(zeros, 0n)})` : free;
      }
      case 'sum':
        return texts.reduce(
          (total, text, index) => {
            const factor = toSigned(width, term.factors[index]);
            const size = factor < 0n ? -factor : factor;
            return `(${factor < 0n ? 'bvsub' : 'bvadd'} ${total} ${size === 1n ? text : `(bvmul ${literal(width, size)} ${text})`})`;
          },
          literal(width, value),
        );
      case 'extract':
        return `((_ extract ${Number(value) + width - 1} ${value}) ${texts[0]})`;
      case 'concat':
        return `(concat ${texts.reverse().join(' ')})`;
      case 'sext':
        return `((_ sign_extend ${width - args[0].width}) ${texts[0]})`;
      case 'smin':
      case 'smax':
      case 'umin':
      case 'umax': {
        const order = `bv${op[0]}${op.endsWith('min') ? 'lt' : 'gt'}`;
        return texts.reduce((best, text) => `(let ((x ${best})) (ite (${order} x ${text}) x ${text}))`);
      }
      case 'float':
        return this.float(term, own);
      default:
        return `(bv${op} ${texts.join(' ')})`;
    }
  }

  /** The name of such a term is the format of its operands, that of its result, and the operation. */
  private float({ name, args, width }: Term, own: string): string {
    const [from, to, operation] = name.split(':');
    const operands = args.map((arg) => {
      if (from === '') return this.bitsOf(arg);
      const isFloatAlready = arg.op === 'float' && arg.name.split(':')[1] === from;
      return isFloatAlready ? `${this.nameOf(arg)}f` : `((_ to_fp ${floatIndices(from)}) ${this.bitsOf(arg)})`;
    });
    const result = `(${operation.replace('#', to === '' ? `${width}` : floatIndices(to))} ${operands.join(' ')})`;
    if (to === '') return result;
    this.lines.push(`(define-fun ${own}f () (_ FloatingPoint ${floatIndices(to)}) ${result})`);
    return `(ite (fp.isNaN ${own}f) ${literal(width, formatShapes[to as IeeeFormat].defaultNaN)} (fp.to_ieee_bv ${own}f))`;
  }
}

/** Asks whether all of `facts` can hold at once. `values` is the command that then gives `wanted`. */
export function writeScript(
  facts: readonly Term[],
  wanted: readonly Term[],
  isRough: boolean,
): { question: string; values: string } {
  const { lines, nameOf, bitsOf } = new Script([...facts, ...wanted], isRough);
  return {
    question: [...lines, ...facts.map((fact) => `(assert ${nameOf(fact)})`)].join('\n'),
    values: wanted.map((term) => `(eval ${bitsOf(term)} :completion true)`).join('\n'),
  };
}
