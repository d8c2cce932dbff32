/** The parts from which a random kernel in C is put together. It has arrays `d` and `a` of `T`, and `e` and `b` of `U`. */
import type { Random } from '../../test/support/random';

export const UNSIGNED = ['u8', 'u16', 'u32', 'u32', 'u64'];
export const INTEGERS = [...UNSIGNED, 'i8', 'i16', 'i32', 'i32', 'i64'];
export const FLOATS = ['f32', 'f32', 'f64'];
export const NUMBERS = [...INTEGERS, ...FLOATS];

export const isFloat = (type: string): boolean => type.startsWith('f');

export class KernelWriter {
  readonly u: string;
  /** The counter's type. */
  readonly index: string;

  constructor(
    readonly random: Random,
    readonly t: string,
  ) {
    this.u = random.chance(0.5) ? t : random.pick(NUMBERS);
    this.index = random.pick(['i32', 'i32', 'i64', 'u64', 'u32']);
  }

  pick(...choices: string[]): string {
    return this.random.pick(choices);
  }

  maybe(text: string, chance = 0.3): string {
    return this.random.chance(chance) ? text : '';
  }

  /** Runs `i` from 0 to `n`, or the other way. */
  loop(body: string, mayFall = true): string {
    const { index } = this;
    const rising = [`for (${index} i = ${this.pick('0', '0', '1')}; i < n; i++)`, `for (${index} i = 0; i != n; i++)`];
    const falling = [`for (${index} i = n; i-- > 0;)`, `for (i64 i = (i64)n - 1; i >= 0; i--)`];
    return `${this.random.pick(mayFall && this.random.chance(0.25) ? falling : rising)} { ${body} }`;
  }

  /** A `T` that differs from one iteration to the next. */
  value(): string {
    const onIntegers = isFloat(this.t) ? ['-a[i]', 'a[i] * 0.5f'] : ['a[i] ^ 9', 'a[i] >> 1', 'a[i] & 7', 'i'];
    const other = isFloat(this.u) && !isFloat(this.t) ? 'a[i]' : '(T)b[i]';
    return `(T)(${this.pick('a[i]', 'a[i]', 'a[i]', other, `a[i] - ${other}`, 'a[i] + (T)k', ...onIntegers)})`;
  }

  comparison(): string {
    return this.pick('<', '<=', '>', '>=');
  }

  /** True about as often as not. */
  condition(): string {
    const bound = this.pick('0', '1', '2', '(T)k');
    return this.pick(`${this.value()} ${this.comparison()} ${bound}`, 'b[i] > 1', 'a[i] != 2', 'a[i] < (T)b[i]');
  }

  /** Seldom true, on some of the driver's patterns. */
  rarely(): string {
    const one = (): string =>
      this.pick(
        'a[i] == 0',
        'a[i] == 7',
        'a[i] != 5',
        'b[i] <= 0',
        'a[i] != (T)b[i]',
        'a[i] > a[i + 1]',
        'a[2 * i] == 7',
      );
    return this.pick(one(), one(), one(), `${one()} || ${one()}`, `${one()} && ${one()}`, 'i >= k');
  }

  /** Some other work for the same loop, often none. It may change `extra`. */
  aside(): string {
    const work = ['e[i] = b[i];', 'extra += a[i] > 1;', 'extra ^= i;', 'if (b[i] > 2) extra = i;', 'e[i] = a[i] > 1;'];
    return this.maybe(this.random.pick(work));
  }
}
