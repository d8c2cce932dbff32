/** Runs and links know an object by its name in the IR. People are shown the name that the source gave it. */

/** What the debug information calls each argument and variable, by its name in the IR: `a` for `%0`. */
export type SourceNames = ReadonlyMap<string, string>;

const IR_NAME = /[%@](?:"[^"]*"|[\w$]+(?:\.[\w$]+)*)/g;

/** For a name, a pointer such as `&%a+16`, or a sentence. */
export function inSourceNames(text: string, names: SourceNames): string {
  return text.replace(IR_NAME, (name) => names.get(name) ?? name);
}
