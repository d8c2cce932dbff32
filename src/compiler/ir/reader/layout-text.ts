/** Checks the text of a `target datalayout` as LLVM does. */

const SPECIFIER =
  /^([eE]|m:[elomxwa]|s.*|[PAG]\d+|(S|F[in])\d+|n[1-9]\d*(:[1-9]\d*)*|ni(:[1-9]\d*)+|(a0?|[ifv][1-9]\d*)(:\d+){1,2}|p[ue]*\d*(\(\w+\))?:[1-9]\d*(:\d+){1,3})$/;

const isAlignment = (bits: number): boolean => bits >= 8 && bits < 2 ** 16 && Number.isInteger(Math.log2(bits));

function problemOf(specifier: string): string | undefined {
  if (!SPECIFIER.test(specifier) || /\d{8}/.test(specifier)) return "is not part of a data layout, as 'i64:64' is";
  const [name, ...rest] = specifier.split(':');
  const numbers = rest.map(Number);
  let aligns: number[] = [];
  if (/^[SF]/.test(name)) aligns = [Number(name.replace(/\D+/, ''))];
  else if (name[0] === 'p') aligns = numbers.slice(1, 3);
  else if (/^[ifv]/.test(name)) aligns = numbers;
  else if (name[0] === 'a') aligns = numbers[0] === 0 ? numbers.slice(1) : numbers;

  if (!aligns.every(isAlignment)) return 'has an alignment that is not 8 bits times a power of two';
  if (aligns[1] < aligns[0]) return 'prefers less alignment than it requires';
  if (name === 'i8' && aligns[0] !== 8) return 'aligns i8 to more than a byte';
  if (name[0] === 'p' && (numbers[3] === 0 || numbers[3] > numbers[0]))
    return 'has an index that its pointer cannot hold';
  return undefined;
}

export function layoutProblem(text: string): string | undefined {
  for (const specifier of text === '' ? [] : text.split('-')) {
    const problem = problemOf(specifier);
    if (problem) return `'${specifier}' ${problem}.`;
  }
  return undefined;
}
