/** Writes structured programs for the toy machine, in SSA form. */
import { COPY, MachineFunction, machine, machinePhi } from '../../src/compiler/codegen/machine';
import { functionOrigin } from '../../src/compiler/ir/origin';
import { ANY, rows } from './toy-machine';

export class ToyBuilder {
  fn = new MachineFunction('toy');
  block = this.newBlock();
  argument = this.emit(COPY, 0);

  constructor() {
    this.fn.liveIn = [0];
  }

  newBlock() {
    const block = this.fn.newBlock('');
    this.fn.blocks.push(block);
    return block;
  }

  append(row, ...operands) {
    const instruction = machine(row, ...operands);
    this.block.instructions.push(instruction);
    for (const to of operands.filter((operand) => operand.kind === 'label')) {
      this.block.successors.push(to);
      to.predecessors.push(this.block);
    }
    return instruction;
  }

  emit(row, ...inputs) {
    const result = this.fn.newRegister(ANY);
    this.append(row, result, ...inputs);
    return result;
  }

  call(a, b) {
    this.append(COPY, 0, a);
    this.append(COPY, 1, b);
    Object.assign(this.append(rows.call), { implicitUses: [0, 1], implicitDefs: [0] });
    return this.emit(COPY, 0);
  }

  phi(block, ...sources) {
    block.phis.push(machinePhi(this.fn.newRegister(ANY), sources, functionOrigin));
    return block.phis.at(-1).def;
  }

  /** Runs `body` `trips` times, up to three. It takes and gives the carried values, and so does this. */
  loop(trips, starts, body) {
    const first = this.emit(rows.zero);
    const header = this.newBlock();
    this.append(rows.jump, header);
    this.block = header;
    const carried = starts.map((start) => this.phi(header, start));
    const counter = this.phi(header, first);
    const results = body(carried);
    const next = this.emit(rows.step, counter);
    for (const [index, value] of results.concat(next).entries()) header.phis[index].sources.push(value);
    this.append(rows.compare, next, BigInt(trips));
    const exit = this.newBlock();
    this.append(rows.branch, 1n, header);
    this.append(rows.jump, exit);
    this.block = exit;
    return results;
  }

  /** Gives what `body` does, or else `values`, by way of a critical edge. */
  maybe(condition, values, body) {
    const [inside, join] = [this.newBlock(), this.newBlock()];
    this.append(rows.compare, condition, 2n);
    this.append(rows.branch, 1n, inside);
    this.append(rows.jump, join);
    this.block = inside;
    const results = body(values);
    this.append(rows.jump, join);
    this.block = join;
    return values.map((value, index) => (value === results[index] ? value : this.phi(join, value, results[index])));
  }

  finish(values) {
    for (const value of values) this.append(rows.print, value);
    this.append(rows.ret);
    return this.fn;
  }
}

/** `random(n)` is below n. */
export function randomProgram(random) {
  const b = new ToyBuilder();
  const statements = (initial, depth) => {
    let values = initial.slice();
    const pick = () => values[random(values.length)];
    const kinds = [
      () => b.emit(rows.constant, BigInt(random(3))),
      () => b.emit(rows.zero),
      () => b.emit([rows.add, rows.sub, rows.mix, rows.early][random(4)], pick(), pick()),
      () => b.emit([rows.add, rows.sub][random(2)], pick(), pick()),
      () => b.emit(COPY, pick()),
      () => b.call(pick(), pick()),
      () => b.append(rows.compare, pick(), 2n) && b.emit(rows.choose, pick(), pick()),
      () => b.append(rows.print, pick()) && pick(),
    ];
    for (let left = 1 + random(8); left > 0; left--) {
      const kind = random(kinds.length + (depth < 3 ? 3 : 0));
      const at = random(values.length);
      if (kind < kinds.length) values[at] = kinds[kind]();
      else if (kind === kinds.length) values = b.maybe(pick(), values, (inner) => statements(inner, depth + 1));
      else if (kind === kinds.length + 1) values.push(values.shift());
      else {
        const kept = values.slice(at);
        const body = (inner) => statements(inner.concat(kept), depth + 1).slice(0, at);
        values = b.loop(1 + random(3), values.slice(0, at), body).concat(kept);
      }
    }
    return values;
  };
  const seeds = Array.from({ length: 1 + random(12) }, (_, index) =>
    b.emit(rows.add, b.emit(rows.constant, BigInt(index)), b.argument),
  );
  return b.finish(statements(statements(seeds, 0), 0));
}
