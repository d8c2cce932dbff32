import { functionOrigin } from '../ir/origin';
import { Node, type NodeFields } from './generic/node';
import type { Operation } from './generic/operations';
import { isKeyedByInput } from './generic/operations';
import type { MachineType } from './machine-types';
import { nativeRules } from './native-rules';
import type { Rule } from './rules';
import type { Target } from './target';

/** A target's rules by operation and type. What is legal is whatever has one. */
export class RuleTable {
  private readonly rules = new Map<Operation, { isKeyedByInput: boolean; byType: Map<MachineType, Rule[]> }>();

  /** `lateRules` is asked about an operation that has none: there are too many intrinsics to list beforehand. */
  constructor(
    rules: readonly Rule[],
    private readonly lateRules: (op: Operation) => readonly Rule[] = () => [],
  ) {
    this.add(rules);
  }

  private add(rules: readonly Rule[]): void {
    for (const rule of rules) {
      const byType = this.rules.get(rule.op)?.byType ?? new Map<MachineType, Rule[]>();
      this.rules.set(rule.op, { isKeyedByInput: isKeyedByInput(rule.op), byType });
      for (const type of rule.types) byType.set(type, (byType.get(type) ?? []).concat(rule));
    }
  }

  candidates(node: Node): readonly Rule[] {
    const own = this.rules.get(node.op);
    return own?.byType.get(own.isKeyedByInput ? node.inputs[0].type : node.type) ?? [];
  }

  accepts(node: Node): boolean {
    for (const { isPattern, when } of this.candidates(node)) if (!isPattern && (!when || when(node))) return true;
    return false;
  }

  /** Whether `op` is legal with a result and inputs of these types. By default it has two inputs like its result. */
  has(op: Operation, type: MachineType, inputs: readonly MachineType[] = [type, type], fields?: NodeFields): boolean {
    if (!this.knows(op)) return false;
    const samples = inputs.map((input) => new Node('register', input, [], functionOrigin));
    return this.accepts(new Node(op, type, samples, functionOrigin, fields));
  }

  /** Whether `op` has any rule at all, or any that is listed under `type`. */
  knows(op: Operation, type?: MachineType): boolean {
    if (!this.rules.has(op)) this.add(this.lateRules(op));
    const own = this.rules.get(op);
    return own !== undefined && (!type || own.byType.has(type));
  }
}

const tables = new WeakMap<Target, RuleTable>();

export function rulesOf(target: Target): RuleTable {
  if (!tables.has(target)) tables.set(target, new RuleTable(target.rules(), (op) => nativeRules(op, target)));
  return tables.get(target) as RuleTable;
}
