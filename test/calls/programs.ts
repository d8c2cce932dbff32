/** The IR of both sides of a call. Each value that crosses it is read from `given` and written to `seen`. */
import type { Random } from '../support/random';

export const SEEN_BYTES = 1 << 17;

const leavesOf = (type, path = []) =>
  type.members ? type.members.flatMap((member, index) => leavesOf(member, [...path, index])) : [{ type, path }];
const spell = ({ type, extension = '', attributes = '' }) => `${type.text} ${extension} ${attributes}`.trim();
const spellResult = (result) => (result ? `${result.extension ?? ''} ${result.type.text}`.trim() : 'void');
const extendedBits = (bits) => 64 * Math.ceil(bits / 64);
/** These are cut from a whole word, so that their registers may hold noise above them. */
const isNarrow = ({ text, bits }) => /^i\d+$/.test(text) && bits < 64;
const crowd = [
  ['i64', 64, 24],
  ['double', 64, 28],
  ['<4 x i32>', 128, 24],
];

/** On POWER, LLVM makes too little room for some stack arguments. They then land here, and not on what it saved. */
const padding = ['%padding = alloca [512 x i8]', 'store volatile i8 0, ptr %padding'];

export function describeSignature({ convention, named, unnamed, result }) {
  const rest = unnamed.length > 0 ? `, ... ${unnamed.map(spell).join(', ')}` : '';
  return `${convention} ${spellResult(result)} (${named.map(spell).join(', ')}${rest})`;
}

export class CallProgram {
  given = [];
  wanted = [];
  /** What lies at each offset. */
  labels = [];
  private temporaries = 0;

  constructor(
    private readonly random: Random,
    readonly signature,
    readonly name: string,
    private readonly word: string,
  ) {
    const place = (value, label) => ({ ...value, ...this.placesOf(value, label) });
    const { named, unnamed, result, isCrowded } = signature;
    this.parameters = [...named, ...unnamed].map((value, index) =>
      place(value, `argument ${index}, ${value.type.text}`),
    );
    this.result = result && place(result, 'the result');
    const others = (label) =>
      (isCrowded ? crowd : []).flatMap(([text, bits, count]) =>
        Array.from({ length: count }, () => place({ type: { text, bits } }, `${label} ${text}`)),
      );
    this.kept = others("the caller's own");
    this.scratch = others("the callee's own");
  }

  /** No byte has its second bit set, so that no float is a NaN. */
  private reserve(bits, label, extension = undefined, hasNoise = false) {
    const offset = this.given.length;
    const value = this.random.bits(bits) & BigInt(`0x${'bf'.repeat(Math.ceil(bits / 8))}`);
    const given = hasNoise ? value | (this.random.bits(64 - bits) << BigInt(bits)) : value;
    const wanted = extension === 'signext' ? BigInt.asUintN(extendedBits(bits), BigInt.asIntN(bits, value)) : value;
    for (let shift = 0n; shift < bits || this.given.length % 32 !== 0; shift += 8n) {
      this.given.push(Number((given >> shift) & 255n));
      this.wanted.push(Number((wanted >> shift) & 255n));
      this.labels.push(label);
    }
    return offset;
  }

  /** An aggregate for a `...` is read by C code, so its members lie side by side. */
  private placesOf({ type, copied, extension, reader }, label) {
    if (copied) return { offset: this.reserve(8 * copied, label) };
    const leaves = leavesOf(type);
    const offset = reader && this.reserve(leaves.length * leaves[0].type.bits, label);
    const offsetOf = (leaf, index) =>
      reader ? offset + (index * leaf.bits) / 8 : this.reserve(leaf.bits, label, extension, isNarrow(leaf));
    return { offset, leaves: leaves.map((leaf, index) => ({ ...leaf, offset: offsetOf(leaf.type, index) })) };
  }

  private at(array, offset) {
    return `getelementptr (i8, ptr @${array === 'seen' ? array : `${this.name}.given`}, i64 ${offset})`;
  }

  private emit(lines, text) {
    const name = `%t${this.temporaries++}`;
    lines.push(`${name} = ${text}`);
    return name;
  }

  private fetch(lines, { type, copied, offset, leaves }) {
    if (copied) return this.at('given', offset);
    return leaves.reduce((whole, leaf) => {
      const { text } = leaf.type;
      let value = this.emit(
        lines,
        `load volatile ${isNarrow(leaf.type) ? 'i64' : text}, ptr ${this.at('given', leaf.offset)}, align 1`,
      );
      if (isNarrow(leaf.type)) value = this.emit(lines, `trunc i64 ${value} to ${text}`);
      if (leaf.path.length === 0) return value;
      return this.emit(lines, `insertvalue ${type.text} ${whole}, ${leaf.type.text} ${value}, ${leaf.path}`);
    }, 'poison');
  }

  private record(lines, { type, copied, offset, leaves, extension }, whole) {
    if (copied)
      this.emit(lines, `call ptr @memcpy(ptr ${this.at('seen', offset)}, ptr ${whole}, ${this.word} ${copied})`);
    for (const leaf of leaves ?? []) {
      let value = leaf.path.length > 0 ? this.emit(lines, `extractvalue ${type.text} ${whole}, ${leaf.path}`) : whole;
      if (extension)
        value = this.emit(lines, `${extension[0]}ext ${type.text} ${value} to i${extendedBits(type.bits)}`);
      lines.push(
        `store volatile ${extension ? `i${extendedBits(type.bits)}` : leaf.type.text} ${value}, ptr ${this.at('seen', leaf.offset)}, align 1`,
      );
    }
  }

  /** Keeps `values` in registers while the code of `body` runs. */
  private around(lines, values, body) {
    const held = values.map((value) => this.fetch(lines, value));
    body();
    for (const [index, value] of values.entries()) this.record(lines, value, held[index]);
  }

  private header(word, name, hasNames) {
    const { convention, named, unnamed, result } = this.signature;
    const list = named.map((value, index) => spell(value) + (hasNames ? ` %a${index}` : ''));
    return `${word} hidden ${convention} ${spellResult(result)} @${name}(${list.concat(unnamed.length > 0 ? '...' : []).join(', ')})`;
  }

  private call(lines, callee, args, prefix = '') {
    const { convention, named, unnamed, result } = this.signature;
    const types = named.map(({ type }) => type.text).concat(unnamed.length > 0 ? '...' : []);
    const list = this.parameters.map((value, index) => `${spell(value)} ${args[index]}`);
    const text = `${prefix}call ${convention} ${spellResult(result)} (${types}) @${callee}(${list.join(', ')})`;
    return result ? this.emit(lines, text) : void lines.push(text);
  }

  private define(header, lines, value) {
    return `${header} {\n${lines.join('\n')}\nret ${value ? `${this.result.type.text} ${value}` : 'void'}\n}\n`;
  }

  declaration(name) {
    return `${this.header('declare', name, false)}\n`;
  }

  /** LLVM's own `va_arg` does not work on every machine, so only Lanewise is asked to compile one. */
  callee(name, isOurs) {
    const { named, unnamed, usesVaArg } = this.signature;
    const lines = unnamed.length > 0 ? ['%list = alloca [4 x i64]', 'call void @llvm.va_start(ptr %list)'] : [];
    this.around(lines, this.scratch, () => {
      if (this.scratch.length > 0) lines.push('call void @spoil()');
      for (const [index, value] of this.parameters.entries()) {
        if (index < named.length) this.record(lines, value, `%a${index}`);
        else if (isOurs && usesVaArg && !value.copied && !value.type.members)
          this.record(lines, value, this.emit(lines, `va_arg ptr %list, ${value.type.text}`));
        else lines.push(`call void @take_${value.reader}(ptr %list, ptr ${this.at('seen', value.offset)})`);
      }
    });
    return this.define(this.header('define', name, true), lines, this.result && this.fetch(lines, this.result));
  }

  caller(name, callee) {
    const { isRelayed } = this.signature;
    const lines = [...padding];
    this.around(lines, this.kept, () => {
      const args = this.parameters.map((value) => this.fetch(lines, value));
      const result = this.call(lines, isRelayed ? `${name}.relay` : callee, args);
      if (result) this.record(lines, this.result, result);
    });
    const main = this.define(`define hidden void @${name}()`, lines);
    if (!isRelayed) return main;
    const relay = [...padding];
    const args = this.parameters.map((_, index) => `%a${index}`);
    const result = this.call(relay, callee, args, 'tail ');
    return main + this.define(`${this.header('define', `${name}.relay`, true)} noinline`, relay, result);
  }
}
