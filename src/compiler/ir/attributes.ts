import type { Type } from './types';

/** One attribute of a function, parameter or result. Groups (`#0`) are resolved by the reader. */
export interface Attribute {
  /** `noalias`, `align`, or a string attribute's key with its quotes. */
  readonly name: string;
  /** The whole attribute, as LLVM 22 spells it. */
  readonly text: string;
  /** For `align 16`, `dereferenceable(8)` and their kind. */
  readonly number?: number;
  /** For `byval(T)`, `sret(T)` and their kind. */
  readonly type?: Type;
}

export type Attributes = readonly Attribute[];

export const noAttributes: Attributes = [];

export function alignAttribute(bytes: number): Attribute {
  return { name: 'align', text: `align ${bytes}`, number: bytes };
}

export function findAttribute(attributes: Attributes | undefined, name: string): Attribute | undefined {
  if (attributes) for (const attribute of attributes) if (attribute.name === name) return attribute;
  return undefined;
}

export function hasAttribute(attributes: Attributes | undefined, name: string): boolean {
  return findAttribute(attributes, name) !== undefined;
}

/** The value of the string attribute `"key"="value"`, which is empty if it has none. */
export function attributeValue(attributes: Attributes | undefined, key: string): string | undefined {
  return findAttribute(attributes, `"${key}"`)?.text.slice(key.length + 4, -1);
}

export function asksForSmallCode(attributes: Attributes): boolean {
  return hasAttribute(attributes, 'optsize') || hasAttribute(attributes, 'minsize');
}

/** Whether `-fno-builtin` or its kind says that `name` need not be the C library's. */
export function forbidsBuiltin(attributes: Attributes | undefined, name: string): boolean {
  return ['nobuiltin', '"no-builtins"', `"no-builtin-${name}"`].some((each) => hasAttribute(attributes, each));
}
