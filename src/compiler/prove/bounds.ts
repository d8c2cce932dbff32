/** The numbers that a term can stand for, from its shape alone. They show that most of C's promoted arithmetic cannot overflow. */
import { allOnes, bitLength, maxValue, minValue, toSigned } from '../ir/arithmetic';
import type { Term } from './terms';

/** The term's bits are those of some integer from the first to the second. */
export type Bounds = readonly [bigint, bigint];

const least = (numbers: readonly bigint[]) => numbers.reduce((a, b) => (a - b < 0n ? a : b));
const most = (numbers: readonly bigint[]) => numbers.reduce((a, b) => (a - b > 0n ? a : b));
const hull = (numbers: readonly bigint[]): Bounds => [least(numbers), most(numbers)];

export const isWithin = ([low, high]: Bounds, width: number, isSigned: boolean): boolean =>
  low >= minValue(width, isSigned) && high <= maxValue(width, isSigned);

/** Of its value, when it is read as signed or as unsigned. */
export function boundsAs({ bounds, width, op, value }: Term, isSigned: boolean): Bounds {
  if (op === 'constant' && !isSigned) return [value, value];
  return isWithin(bounds, width, isSigned) ? bounds : [minValue(width, isSigned), maxValue(width, isSigned)];
}

export function productBounds(a: Bounds, b: Bounds): Bounds {
  return hull(a.flatMap((x) => b.map((y) => x * y)));
}

function estimate({ op, width, args, value, factors }: Omit<Term, 'bounds'>): Bounds | undefined {
  const highs = () => args.map((arg) => boundsAs(arg, false)[1]);
  switch (op) {
    case 'constant':
      return [toSigned(width, value), toSigned(width, value)];
    case 'sum':
      return args.reduce<Bounds>(
        ([low, high], { bounds }, index) => {
          const factor = toSigned(width, factors[index]);
          const [from, to] = productBounds(bounds, [factor, factor]);
          return [low + from, high + to];
        },
        [toSigned(width, value), toSigned(width, value)],
      );
    case 'mul':
      return args.map(({ bounds }) => bounds).reduce(productBounds);
    case 'concat':
      return [0n, highs().reduceRight((high, part, index) => (high << BigInt(args[index].width)) | part)];
    case 'extract':
      return [0n, highs()[0] >> value];
    case 'sext':
      return boundsAs(args[0], true);
    case 'ite':
      return hull([...args[1].bounds, ...args[2].bounds]);
    case 'udiv':
      return args[1].op === 'constant' && args[1].value > 0n ? [0n, highs()[0] / args[1].value] : undefined;
    case 'and':
      return [0n, least(highs())];
    case 'or':
    case 'xor':
      return [0n, (1n << BigInt(bitLength(most(highs())))) - 1n];
    case 'smin':
    case 'smax':
    case 'umin':
    case 'umax': {
      const [pick, each] = [op.endsWith('min') ? least : most, args.map((arg) => boundsAs(arg, op[0] === 's'))];
      return [pick(each.map(([low]) => low)), pick(each.map(([, high]) => high))];
    }
    default:
      return undefined;
  }
}

export function boundsOf(term: Omit<Term, 'bounds'>): Bounds {
  const bounds = estimate(term);
  return bounds && bounds[1] - bounds[0] <= allOnes(term.width) ? bounds : [0n, allOnes(term.width)];
}
