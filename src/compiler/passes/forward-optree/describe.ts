/** Puts SCoPs and decisions into words, for remarks and for the pane. */

import { accessedLocation } from '../../analysis/aliasing';
import {
  bareName,
  domainOf,
  elementName,
  formatDomain,
  formatIn,
  isBlockOperation,
  type Region,
  type Scop,
  type Statement,
  startOf,
  statementName,
} from '../../analysis/scop';
import { hasSideEffects } from '../../ir/effects';
import { labelOf, mention, printInstruction, writtenLineOf } from '../../ir/printer';
import type { Instruction, Value } from '../../ir/values';
import type { Decision } from './forwarding';
import type { AccessView, ForwardingView, ScalarDependence, ScopModel, StatementView, TreeRow } from './insight';
import { nodesOf, type TreeNode } from './operand-tree';

export function describeDecision({ value, target, uses, outcome }: Decision, scop: Scop): string {
  const source = statementLabel(scop.statementOf(value) as Statement);
  const [name, place] = [
    mention(value),
    `${isWrittenInC(target) ? 'The statement at' : 'Statement'} ${statementLabel(target)}`,
  ];
  if (outcome.action === 'refuse') return `${place} still gets ${name} from ${source}, because ${outcome.reason}.`;
  const result = uses.length === 0 ? 'so it is no longer a phi' : `and no longer gets it from ${source}`;
  if ('element' in outcome) return `${place} reads ${name} from ${sourceOf(outcome, scop.region)}, ${result}.`;
  const reads = [...nodesOf(outcome)].flatMap((node) => ('element' in node ? sourceOf(node, scop.region) : []));
  return `${place} computes ${name} for itself${reads.length > 0 ? `, from ${reads.join(' and ')}` : ''}, ${result}.`;
}

function statementLabel(statement: Statement): string {
  const { block, part } = statement;
  if (isWrittenInC(statement)) return statementName(statement);
  return part === 0 ? mention(block) : `${mention(block)} (${part + 1})`;
}

const isWrittenInC = (statement: Statement) => writtenLineOf(startOf(statement)) !== undefined;

function sourceOf({ element, address }: Extract<TreeNode, { element: unknown }>, region: Region): string {
  return elementName('expr' in address ? address.expr : element.address, element.base, element.size, region);
}

export function describeForwarding(decision: Decision, scop: Scop): ForwardingView {
  const { value, target, outcome } = decision;
  const tree: TreeRow[] = [];
  const seen = new Set<TreeNode>();
  const list = (node: TreeNode, depth: number) => {
    if (node.value.kind === 'function') return;
    const isRepeat = seen.has(node) && node.action !== 'leaf';
    const treatment = isRepeat ? 'as above' : treatmentOf(node, scop.region);
    tree.push({ depth, value: labelOf(node.value), treatment, isLeaf: node.action === 'leaf' || isRepeat });
    seen.add(node);
    if (node.action === 'copy' && !isRepeat) for (const operand of node.operands) list(operand, depth + 1);
  };
  if (outcome.action !== 'refuse') list(outcome, 0);
  return {
    value: labelOf(value),
    to: target.index,
    isForwarded: outcome.action !== 'refuse',
    message: describeDecision(decision, scop),
    origin: (outcome.action === 'refuse' ? outcome.at : value).origin,
    tree,
  };
}

function treatmentOf(node: TreeNode, region: Region): string {
  if (node.action === 'leaf') return node.use;
  if (node.action === 'copy') return `${node.value.opcode}, copied`;
  if (node.action === 'rebuild') return `rebuilt after its loop as ${formatIn(region, node.expr)}`;
  return `${node.action}ed from ${sourceOf(node, region)}`;
}

/** `trees` has the instructions of each decision's tree, in the state of the function that is described. */
export function describeModel(
  scop: Scop,
  decisions: readonly Decision[],
  trees: readonly (readonly Value[])[],
): ScopModel {
  const live = liveInstructions(scop);
  const dependences: ScalarDependence[] = [];
  const scalars = scop.statements.map((): AccessView[] => []);
  const written = new Set<Value>();
  const attempt = (value: Value, target: Statement | undefined) => {
    const index = decisions.findIndex((other) => other.value === value && other.target.index === target?.index);
    return index < 0 ? undefined : index;
  };
  for (const statement of scop.statements) {
    const own = scalars[statement.index];
    for (const phi of scop.phiReads(statement).filter((phi) => live.has(phi))) {
      own.push({ kind: 'phi', mode: 'read', text: labelOf(phi), origin: phi.origin });
    }
    for (const [value, uses] of scop.scalarReads(statement)) {
      const user = uses.find((use) => live.has(use.user))?.user;
      if (!user) continue;
      const text = labelOf(value);
      own.push({ kind: 'scalar', mode: 'read', text, origin: user.origin });
      const from = scop.statementOf(value)?.index;
      if (from === undefined || value.kind !== 'instruction') continue;
      dependences.push({
        kind: 'scalar',
        value: text,
        from,
        to: statement.index,
        forwarding: attempt(value, statement),
      });
      if (!written.has(value)) scalars[from].push({ kind: 'scalar', mode: 'write', text, origin: value.origin });
      written.add(value);
    }
    for (const phi of new Set(scop.phiWrites(statement).map(({ user }) => user))) {
      const reader = scop.statementOf(phi);
      if (!live.has(phi) || reader?.block !== phi.block) continue;
      const text = labelOf(phi);
      own.push({ kind: 'phi', mode: 'write', text, origin: phi.origin });
      dependences.push({
        kind: 'phi',
        value: text,
        from: statement.index,
        to: reader.index,
        forwarding: attempt(phi, reader),
      });
    }
  }

  const statements = scop.statements.map((statement): StatementView => {
    const { counters, constraints, isExact } = formatDomain(domainOf(statement.block, scop.region), scop.region);
    const modelled = statement.instructions.filter((instruction) => scop.isModelled(instruction));
    const arrays = modelled.filter((one) => live.has(one)).flatMap((one) => arrayAccesses(one, statement, scop.region));
    const accesses = arrays.concat(scalars[statement.index]);
    return {
      index: statement.index,
      name: statementName(statement),
      origin: (modelled[0] ?? startOf(statement)).origin,
      counters,
      constraints,
      isDomainExact: isExact,
      isRegion: statement.join !== undefined,
      instructions: modelled.map((instruction) => ({
        text: printInstruction(instruction).replace(/, (align \d+|![\w.]+ !).*$/, ''),
        origin: instruction.origin,
        trees: trees.flatMap((tree, index) => (tree.includes(instruction) ? index : [])),
        isDead: !live.has(instruction),
      })),
      accesses: accesses.filter(({ mode }) => mode === 'read').concat(accesses.filter(({ mode }) => mode !== 'read')),
    };
  });
  return { statements, dependences };
}

function liveInstructions(scop: Scop): Set<Value> {
  const isNeeded = (instruction: Instruction) =>
    hasSideEffects(instruction) || instruction.hasUser((user) => !scop.statementOf(user));
  const live = new Set(scop.statements.flatMap(({ instructions }) => instructions.filter(isNeeded)));
  for (const { operands } of live) for (const operand of operands) if (scop.region.defines(operand)) live.add(operand);
  return live;
}

function arrayAccesses(instruction: Instruction, statement: Statement, region: Region): AccessView[] {
  const { opcode, block, origin, operands } = instruction;
  const { evolution } = region;
  const write = block === statement.block ? 'write' : 'may-write';
  const addressOf = (pointer: Value) => region.synthesize(pointer, block) ?? evolution.of(pointer, block);
  const baseOf = (pointer: Value) => evolution.baseOf(pointer, region.defines(pointer) ? pointer.block : block);
  if (opcode === 'load' || opcode === 'store') {
    const { pointer, size = 0 } = accessedLocation(instruction);
    const text = elementName(addressOf(pointer), baseOf(pointer), size, region);
    return [{ kind: 'array', mode: opcode === 'load' ? 'read' : write, text, origin }];
  }
  if (!isBlockOperation(instruction)) return [];
  return operands.slice(0, 2).flatMap((pointer, index): AccessView[] => {
    if (pointer.type.kind !== 'pointer') return [];
    const first = addressOf(pointer).minus(evolution.opaque(baseOf(pointer), 'modular'));
    const [low, high] = [first, first.plus(addressOf(operands[2])).minus(1n)].map((end) => formatIn(region, end));
    return [
      {
        kind: 'array',
        mode: index === 0 ? write : 'read',
        text: `${bareName(baseOf(pointer))}[bytes ${low} … ${high}]`,
        origin,
      },
    ];
  });
}
