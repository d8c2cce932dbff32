/** The library's callers may have no type checker. */
import type { CompileOptions } from '.';

interface Demand {
  readonly wanted: string;
  readonly holds: (value: unknown) => boolean;
}

const isString = (value: unknown) => typeof value === 'string';
/** An array or a `Map` would pass for an empty record. */
const isRecord = (value: unknown): value is object => Object.prototype.toString.call(value) === '[object Object]';

const text: Demand = { wanted: 'a string', holds: isString };
const names: Demand = {
  wanted: 'an array of pass names, such as ["dce"], or [] for none',
  holds: (value) => Array.isArray(value) && value.every(isString),
};

const demands = new Map(
  Object.entries({
    emit: text,
    target: text,
    passes: names,
    disable: names,
    options: { wanted: 'an object of values by "PASS.OPTION"', holds: isRecord },
  } satisfies Record<keyof CompileOptions, Demand>),
);

export function checkArguments(source: unknown, options: unknown): void {
  if (!isString(source)) throw new TypeError('the source must be a string; decode bytes as UTF-8 first');
  if (!isRecord(options)) throw new TypeError('the second argument must be an object, such as { emit: "ir" }');
  for (const [key, value] of Object.entries(options)) {
    const demand = demands.get(key);
    if (!demand) throw new RangeError(`there is no key "${key}"; choose from ${[...demands.keys()].join(', ')}`);
    if (value !== undefined && !demand.holds(value)) throw new TypeError(`${key} must be ${demand.wanted}`);
  }
}
