// Lists what a compiler has to understand in order to read each input form.
import { parseFunctions } from '../../harness/ir.mjs';
import { mapInParallel } from '../../harness/process.mjs';
import { inputIr } from './reference.mjs';

const FLAGS =
  /\b(?:nuw|nsw|nusw|exact|disjoint|nneg|samesign|inbounds|volatile|tail|fastcc|coldcc|signext|zeroext|byval|sret|inreg|alignstack|splat|poison|undef|zeroinitializer)\b/g;
const TYPE_SUFFIXES = /(\.((nx)?v\d+)?[ifp]\d+)+$/;

/**
 * The features of one module, as [category, name] pairs.
 * @returns {Generator<[string, string]>}
 */
function* featuresOf(/** @type {string} */ ir) {
  for (const [, name] of ir.matchAll(/^declare [^@]*@([\w.]+)\(/gm)) {
    yield name.startsWith('llvm.') ? ['intrinsics', name.replace(TYPE_SUFFIXES, '')] : ['external functions', name];
  }
  for (const [line] of ir.matchAll(/^(define |@).*$/gm)) {
    for (const [flag] of line.matchAll(FLAGS)) yield ['flags and constants', flag];
    for (const [, opcode] of line.matchAll(/\b(getelementptr|ptrtoint|trunc|sub) (?:\w+ )*\(/g))
      yield ['constant expressions', opcode];
  }
  for (const text of [...parseFunctions(ir).values()].flat().flatMap((block) => block.instructions)) {
    const opcode = /^(?:%\S+ = )?(?:(?:must|no)?tail )?([#\w]+)/.exec(text)?.[1] ?? text;
    yield [opcode.startsWith('#') ? 'debug records' : 'opcodes', opcode];
    if (opcode.startsWith('#')) continue;
    for (const [flag] of text.matchAll(FLAGS)) yield ['flags and constants', flag];
    for (const [, name] of text.matchAll(/\b(getelementptr|ptrtoint) (?:\w+ )*\(/g))
      yield ['constant expressions', name];
    for (const [type] of text.matchAll(/(?<![\w.%@])(i\d+|float|double|ptr)\b/g)) yield ['scalar types', type];
    for (const [, shape] of text.matchAll(/<((?:vscale x )?\d+) x /g)) yield ['vector lengths', shape];
  }
}

/** Prints each feature once per form, with the targets that need it unless all do. */
export async function census(/** @type {import('./options.mjs').Options} */ options) {
  /** @type {Record<string, Record<string, Record<string, string[]>>>} form, category, name: targets */
  const found = {};
  for (const form of options.forms) {
    found[form] = {};
    const categories = found[form];
    for (const target of options.targets) {
      const modules = await mapInParallel(options.selection, options.jobs, ({ file }) => inputIr(file, target, form));
      for (const [category, name] of modules.flatMap((ir) => [...featuresOf(ir)])) {
        categories[category] ??= {};
        categories[category][name] ??= [];
        const targets = categories[category][name];
        if (!targets.includes(target.name)) targets.push(target.name);
      }
    }
  }
  if (options.json) {
    console.log(JSON.stringify(found, null, 2));
    return 0;
  }
  const suffix = (/** @type {string} */ name) => name.split('-')[1];
  const suffixesDiffer = new Set(options.targets.map(({ name }) => suffix(name))).size === options.targets.length;
  for (const [form, categories] of Object.entries(found)) {
    console.log(`form ${form}`);
    for (const category of Object.keys(categories).sort()) {
      const names = Object.entries(categories[category]).map(([name, targets]) =>
        targets.length === options.targets.length
          ? name
          : `${name} (${(suffixesDiffer ? targets.map(suffix) : targets).join(' ')})`,
      );
      console.log(`  ${category}: ${names.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).join(', ')}`);
    }
  }
  return 0;
}
