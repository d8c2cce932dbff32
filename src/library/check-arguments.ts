/** The library's callers may have no type checker. */
import type { CompileOptions } from '..';

export interface Demand {
  readonly wanted: string;
  readonly holds: (value: unknown) => boolean;
}

export const isString = (value: unknown) => typeof value === 'string';
/** An array or a `Map` would pass for an empty record. */
export const isRecord = (value: unknown): value is object =>
  Object.prototype.toString.call(value) === '[object Object]';

export const text: Demand = { wanted: 'a string', holds: isString };
const names: Demand = {
  wanted: 'an array of pass names, such as ["dce"], or [] for none',
  holds: (value) => Array.isArray(value) && value.every(isString),
};

export const compileDemands: Record<keyof CompileOptions, Demand> = {
  emit: text,
  target: text,
  syntax: text,
  passes: names,
  disable: names,
  options: { wanted: 'an object of values by "PASS.OPTION"', holds: isRecord },
};

export function checkSource(source: unknown): void {
  if (!isString(source)) throw new TypeError('the source must be a string; decode bytes as UTF-8 first');
}

export function checkOptions(options: unknown, demands: Readonly<Record<string, Demand>>): void {
  if (!isRecord(options)) throw new TypeError('the second argument must be an object, such as { emit: "ir" }');
  for (const [key, value] of Object.entries(options)) {
    if (!Object.hasOwn(demands, key)) {
      throw new RangeError(`there is no key "${key}"; choose from ${Object.keys(demands).join(', ')}`);
    }
    if (value !== undefined && !demands[key].holds(value)) throw new TypeError(`${key} must be ${demands[key].wanted}`);
  }
  const { emit = 'asm' } = options as CompileOptions;
  if (emit !== 'asm' && emit !== 'ir') throw new RangeError(`emit is "asm" or "ir", not "${emit}"`);
}
