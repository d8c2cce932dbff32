/** Reads the text of an `asm` callee. What its letters and its template mean is the target's to say. */

import { unescapeText } from './syntax';
import type { Instruction, Value } from './values';

export interface Constraint {
  readonly text: string;
  readonly role: 'output' | 'input' | 'label';
  /** Its argument points at the value. */
  readonly isIndirect: boolean;
  /** An output that is written before all the inputs are read. */
  readonly isEarly: boolean;
  /** Each is a list of codes: a letter, a longer name such as `wa`, `{register}`, or the number of an output. */
  readonly alternatives: readonly (readonly string[])[];
  /** Among the call's arguments. Labels and direct outputs have none. */
  readonly argument: number | undefined;
}

export interface InlineAssembly {
  /** Such as `sideeffect` and `inteldialect`. */
  readonly keywords: readonly string[];
  readonly template: string;
  /** As the template numbers them. */
  readonly constraints: readonly Constraint[];
  /** In lower case, without their braces. */
  readonly clobbers: readonly string[];
}

const PARTS = /^([^"]*)"([^"]*)"[^"]*"([^"]*)"$/;
const CODE = /\{[^}]*\}|\d+|\^..|@3...|./g;

const parsed = new WeakMap<Value, InlineAssembly>();

export function readInlineAssembly({ callee }: Instruction): InlineAssembly | undefined {
  if (callee.kind !== 'asm') return undefined;
  if (!parsed.has(callee)) parsed.set(callee, parse(callee.text));
  return parsed.get(callee);
}

function parse(statement: string): InlineAssembly {
  const [, keywords = '', template = '?', list = ''] = PARTS.exec(statement) ?? [];
  const entries = unescapeText(list).split(',').filter(Boolean);
  let count = 0;
  const readConstraint = (text: string): Constraint => {
    const [, marks = '', codes = ''] = /^([=!*&%]*)(.*)/s.exec(text) ?? [];
    const role = marks[0] === '=' ? 'output' : marks[0] === '!' ? 'label' : 'input';
    const isIndirect = marks.includes('*');
    return {
      text,
      role,
      isIndirect,
      isEarly: text.includes('&'),
      alternatives: codes
        .split('|')
        .map((each) => (each.match(CODE) ?? []).map((code) => code.replace(/^(\^|@3)/, ''))),
      argument: role === 'input' || isIndirect ? count++ : undefined,
    };
  };
  return {
    keywords: keywords.split(/\s+/),
    template: unescapeText(template),
    constraints: entries.filter((text) => text[0] !== '~').map(readConstraint),
    clobbers: entries.filter((text) => text[0] === '~').map((text) => text.slice(2, -1).toLowerCase()),
  };
}

/** Whether it is assembly with a named label, which a second copy would define again. */
export function definesLabel(call: Instruction): boolean {
  const template = readInlineAssembly(call)?.template;
  return template !== undefined && /(^|[\n;])[ \t]*[A-Za-z_.][\w.]*[ \t]*:/.test(template);
}
