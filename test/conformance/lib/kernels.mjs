// Reads kernel files: their one-line prototypes, structs and `// drive:` comments.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { HarnessError } from '../../harness/process.mjs';

/**
 * @typedef {object} ValueType
 * @property {string} name
 * @property {string} lanes One letter per scalar; see runtime/driver.h.
 * @property {number} size
 * @property {boolean} isInteger True for a single integer only.
 * @property {boolean} isStruct
 *
 * @typedef {object} Parameter
 * @property {string} name
 * @property {ValueType} type For a pointer, what it points to.
 * @property {boolean} isPointer
 * @property {boolean} isConst
 * @property {boolean} isRestrict
 * @property {string} [length] C expression: how many elements a pointer needs.
 * @property {[string, string]} [range] C expressions: the lowest and highest value.
 *
 * @typedef {object} Kernel
 * @property {string} name
 * @property {ValueType | null} result
 * @property {Parameter[]} parameters
 * @property {boolean} needsInt128 It stands inside `#ifdef __SIZEOF_INT128__`.
 *
 * @typedef {object} KernelFile
 * @property {string} name Without `.c`.
 * @property {string} source
 * @property {string[]} structs The file's struct definitions, as written.
 * @property {Kernel[]} kernels
 *
 * @typedef {{ file: KernelFile, kernels: string[] }} Selected A file, and which of its kernels to judge.
 */

/** @type {Record<string, string>} */
const LANE_LETTERS = {
  i8: 'b',
  u8: 'B',
  i16: 'h',
  u16: 'H',
  i32: 'w',
  u32: 'W',
  i64: 'd',
  u64: 'D',
  f32: 'f',
  f64: 'F',
};

const STRUCT = /^typedef struct \{(.*)\} (\w+);$/;
const PROTOTYPE = /^(?!static\b|typedef\b)(?:NOINLINE )?(\w+) (\w+)\((.*?)\) \{/;
const LOOKS_LIKE_FUNCTION = /^(?!static\b|typedef\b)\w[^=;]*\(/;
const PARAMETER = /^(const )?(\w+) (\*(restrict )?)?(\w+)$/;
const DRIVE_COMMENT = /^\/\/ drive: (.*)$/;

/** @returns {ValueType} */
function parseType(/** @type {string} */ name, /** @type {Map<string, ValueType>} */ structs) {
  const struct = structs.get(name);
  if (struct) return struct;
  const [, lane, count = '1'] = /^([iuf]\d+)(?:x(\d+))?$/.exec(name) ?? [];
  if (!LANE_LETTERS[lane]) throw new Error(`unknown type '${name}'; use the names in lanes.h`);
  return {
    name,
    lanes: LANE_LETTERS[lane].repeat(Number(count)),
    size: (Number(lane.slice(1)) / 8) * Number(count),
    isInteger: name === lane && lane[0] !== 'f',
    isStruct: false,
  };
}

/** @returns {ValueType} */
function parseStruct(
  /** @type {string} */ name,
  /** @type {string} */ body,
  /** @type {Map<string, ValueType>} */ structs,
) {
  const members = body
    .split(';')
    .map((text) => text.trim())
    .filter(Boolean)
    .flatMap((declaration) => {
      const [typeName, ...fields] = declaration.split(/[ ,]+/);
      const count = fields.reduce((sum, field) => sum + Number(/\[(\d+)\]/.exec(field)?.[1] ?? 1), 0);
      return Array.from({ length: count }, () => parseType(typeName, structs));
    });
  const size = members.reduce((sum, member) => sum + member.size, 0);
  return { name, lanes: members.map((member) => member.lanes).join(''), size, isInteger: false, isStruct: true };
}

/** @returns {Parameter} */
function parseParameter(/** @type {string} */ text, /** @type {Map<string, ValueType>} */ structs) {
  const match = PARAMETER.exec(text.trim());
  if (!match) throw new Error(`cannot read the parameter '${text.trim()}'`);
  const [, isConst, typeName, isPointer, isRestrict, name] = match;
  return {
    name,
    type: parseType(typeName, structs),
    isPointer: !!isPointer,
    isConst: !!isConst,
    isRestrict: !!isRestrict,
  };
}

/** Applies the words of a drive comment, `a,b[LENGTH]` and `a,b=LOW..HIGH`, to the parameters. */
function applyDriveComment(/** @type {string} */ comment, /** @type {Parameter[]} */ parameters) {
  for (const word of comment.split(/\s+/).filter(Boolean)) {
    const match = /^([\w,]+)(?:\[(.+)\]|=(.+)\.\.(.+))$/.exec(word);
    if (!match) throw new Error(`cannot read '${word}' in the drive comment`);
    const [, names, length, low, high] = match;
    for (const name of names.split(',')) {
      const parameter = parameters.find((candidate) => candidate.name === name);
      if (!parameter) throw new Error(`the drive comment names '${name}', which is not a parameter`);
      if (length) parameter.length = length;
      else parameter.range = [low, high];
    }
  }
}

/** @returns {KernelFile} */
function readKernelFile(/** @type {string} */ path) {
  const source = readFileSync(path, 'utf8');
  /** @type {KernelFile} */
  const file = { name: basename(path, '.c'), source, structs: [], kernels: [] };
  /** @type {Map<string, ValueType>} */
  const structs = new Map();
  const lines = source.split(/\r?\n/);
  /** @type {string[]} The conditional directives that are open. */
  const conditions = [];
  lines.forEach((line, index) => {
    if (/^#(else|elif|endif)/.test(line)) conditions.pop();
    if (/^#(if|else|elif)/.test(line)) conditions.push(line.trim());
    try {
      const struct = STRUCT.exec(line);
      const prototype = PROTOTYPE.exec(line);
      if (struct) {
        structs.set(struct[2], parseStruct(struct[2], struct[1], structs));
        file.structs.push(line);
      } else if (prototype) {
        const [, result, name, list] = prototype;
        const parameters = list === 'void' ? [] : list.split(',').map((text) => parseParameter(text, structs));
        applyDriveComment(DRIVE_COMMENT.exec(lines[index - 1] ?? '')?.[1] ?? '', parameters);
        file.kernels.push({
          name,
          result: result === 'void' ? null : parseType(result, structs),
          parameters,
          needsInt128: conditions.includes('#ifdef __SIZEOF_INT128__'),
        });
      } else if (LOOKS_LIKE_FUNCTION.test(line)) {
        throw new Error("a kernel starts with one line of the form 'TYPE name(PARAMETERS) {'");
      }
    } catch (error) {
      throw new HarnessError(`${path}:${index + 1}: ${/** @type {Error} */ (error).message}`);
    }
  });
  return file;
}

/**
 * The selection without the kernels that a target cannot compile.
 * @param {Selected[]} selection
 * @param {import('./targets.mjs').Target} target
 * @returns {Selected[]}
 */
export function selectionFor(selection, target) {
  return selection.flatMap(({ file, kernels }) => {
    const present = file.kernels.filter(({ needsInt128 }) => !(needsInt128 && target.lacksInt128));
    const names = kernels.filter((name) => present.some((kernel) => kernel.name === name));
    return names.length > 0 ? [{ file: { ...file, kernels: present }, kernels: names }] : [];
  });
}

/** Reads every `.c` file in a directory. */
export function readKernelFiles(/** @type {string} */ directory) {
  return readdirSync(directory)
    .filter((name) => name.endsWith('.c'))
    .sort()
    .map((name) => readKernelFile(join(directory, name)));
}
