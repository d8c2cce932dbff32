/** Finds the mangled names of C++ and Rust in a text. `demangler.ts` knows what they mean, and is loaded only for them. */

/** Rust's older names have dots in them, and end in a hash. In any other, a dot starts a suffix or ends a sentence. */
const SYMBOL = String.raw`_?(?:_ZN[\w$.]{1,4000}?17h[\da-f]{16}E|_[ZR][\w$]+)`;
const MANGLED = new RegExp(String.raw`(?<![\w$])${SYMBOL}`, 'g');
const GLOBAL = new RegExp(`@"(${SYMBOL})"|@(${SYMBOL})`, 'g');

/** Gives the symbol itself if it has no other spelling. */
export type Demangle = (symbol: string) => string;

export function hasMangledNames(text: string): boolean {
  return text.search(MANGLED) >= 0;
}

/** The one that this index of the text lies in. */
export function mangledNameAt(text: string, index: number): string | undefined {
  return [...text.matchAll(MANGLED)].find(
    (match) => match.index <= index && index <= match.index + match[0].length,
  )?.[0];
}

/** For assembly, and for a name that stands alone. */
export function demangleText(text: string, demangle: Demangle): string {
  return text.replace(MANGLED, demangle);
}

/** For a message, in which a function is then quoted as any other name of the source is. */
export function demangleSentence(text: string, demangle: Demangle): string {
  const quoted = text.replace(GLOBAL, (whole, inQuotes: string | undefined, bare: string) => {
    const symbol = inQuotes ?? bare;
    return demangle(symbol) === symbol ? whole : `\`${demangle(symbol)}\``;
  });
  return demangleText(quoted, demangle);
}

const IR_NAME = /"[^"]*"|(?<=[@%$]|^)[-\w$.]+/g;

/** For a line of IR, whose names need quotes once they are demangled. */
export function demangleIr(line: string, demangle: Demangle): string {
  if (!hasMangledNames(line)) return line;
  return line.replace(IR_NAME, (name: string, index: number) => {
    if (name[0] === '"' && index > 0 && !'@%$'.includes(line[index - 1])) return name;
    const plain = demangleText(name, demangle);
    return plain === name || name[0] === '"' ? plain : `"${plain}"`;
  });
}
