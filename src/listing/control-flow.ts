/** The blocks, edges and loops of a listing. */
import type { GraphBlock } from '../compiler/analysis/graph';
import { loopsOf } from '../compiler/analysis/loops';
import type { ListingLine, Stage } from '../compiler/pipeline/results';
import { codeTokens } from './tokens';

export interface ControlFlowBlock {
  readonly name: string;
  readonly lines: readonly ListingLine[];
  /** Indices of blocks. */
  readonly successors: readonly number[];
  /** The index of the header of the innermost loop that holds it. */
  readonly loop: number | undefined;
}

export interface ControlFlow {
  readonly stage: string;
  readonly form: Stage['form'];
  readonly blocks: readonly ControlFlowBlock[];
  readonly loops: readonly { readonly header: number; readonly parent: number | undefined }[];
}

interface ListedBlock {
  readonly name: string;
  readonly lines: ListingLine[];
  readonly targets: string[];
}

interface Node extends GraphBlock<Node> {
  readonly predecessors: Node[];
  readonly successors: Node[];
}

export function controlFlow(lines: readonly ListingLine[], form: Stage['form']): Pick<ControlFlow, 'blocks' | 'loops'> {
  const listed = form === 'ir' ? irBlocks(lines) : machineBlocks(lines);
  if (listed.length === 0) return { blocks: [], loops: [] };

  const nodes: Node[] = listed.map((_, id) => ({ id, predecessors: [], successors: [] }));
  const byName = new Map(listed.map(({ name }, id) => [name, nodes[id]]));
  for (const node of nodes) {
    for (const target of new Set(listed[node.id].targets)) {
      const successor = byName.get(target);
      if (!successor) continue;
      node.successors.push(successor);
      successor.predecessors.push(node);
    }
  }

  const forest = loopsOf<Node>({ entry: nodes[0], blockIdLimit: nodes.length, controlFlowRevision: 0, analyses: [] });
  return {
    blocks: nodes.map((node) => ({
      name: listed[node.id].name,
      lines: listed[node.id].lines,
      successors: node.successors.map(({ id }) => id),
      loop: forest.loopOf(node)?.header.id,
    })),
    loops: forest.innerToOuter.map(({ header, parent }) => ({ header: header.id, parent: parent?.header.id })),
  };
}

function irBlocks(lines: readonly ListingLine[]): ListedBlock[] {
  const blocks: ListedBlock[] = [];
  for (const line of lines) {
    const tokens = codeTokens(line.text, 'ir');
    if (tokens[0]?.kind === 'label') {
      blocks.push({ name: `%${tokens[0].text}`, lines: [], targets: [] });
      continue;
    }
    if (tokens.length === 0 || tokens[0].text === 'define' || tokens[0].text === '}') continue;
    if (blocks.length === 0) blocks.push({ name: 'entry', lines: [], targets: [] });
    const block = blocks[blocks.length - 1];
    block.lines.push(line);
    tokens.forEach((token, index) => {
      if (tokens[index - 1]?.text === 'label') block.targets.push(token.text);
    });
  }
  return blocks;
}

function machineBlocks(lines: readonly ListingLine[]): ListedBlock[] {
  const blocks: ListedBlock[] = [];
  for (const line of lines) {
    if (line.block) blocks.push({ name: line.block.name, lines: [], targets: [...line.block.successors] });
    if (line.origin !== undefined) blocks.at(-1)?.lines.push(line);
  }
  return blocks;
}
