import type { LessonDraft } from '../lesson';
import { addArrays as addInC } from '../programs/c';
import { addArrays, addOverlapping, intSum } from '../programs/loops';
import { program } from '../programs/program';
import { edited, has, hasExactly, lacks, NEON, NOT_UNROLLED, view } from '../view';

const neon = { targets: [NEON], options: NOT_UNROLLED, stage: 'vectorize' };

const straight = program(
  'int mix(int a, int b) { return a * 8 + b; }',
  `define i32 @mix(i32 %a, i32 %b) {
  %product = mul i32 %a, 8
  %sum = add i32 %product, %b
  ret i32 %sum
}`,
);

export const readingIr: LessonDraft = {
  id: 'reading-ir',
  title: 'Just enough IR',
  summary: 'The language that the passes work on, in five steps.',
  steps: [
    {
      title: 'One operation to a line',
      text: `Passes work neither on C nor on assembly, but on a language between them: LLVM's intermediate representation, or IR. This source is IR, with its C in a comment.

Each line does one thing, and gives the result a name that starts with \`%\`. \`i32\` is a 32-bit integer. The Diff shows what one pass changed: \`simplify\` turned the \`mul\` into a shift, \`shl\`.`,
      document: view(straight, { ...neon, stage: 'simplify', mark: ['mul'] }),
      claims: [has('stage:simplify', 'shl i32 %a, 3'), lacks('stage:simplify', 'mul')],
    },
    {
      title: 'Memory',
      text: `\`a[i]\` takes two lines. \`getelementptr\` works out the address, as \`&a[i]\` does, and touches no memory. \`load\` then reads from it, and \`store\` writes.

A pointer's type is just \`ptr\`, so each of these names the element's type. \`noalias\` on a parameter is C's \`restrict\`.`,
      document: view(addArrays, { ...neon, disabled: ['vectorize'], mark: ['getelementptr'], front: ['assembly'] }),
      claims: [
        hasExactly(3, 'stage:input', 'getelementptr'),
        hasExactly(2, 'stage:input', 'load i32'),
        has('stage:input', 'ptr noalias'),
      ],
    },
    {
      title: 'Blocks and phis',
      text: `There is no \`for\`. A label starts a block, and a \`br\` ends it with a jump. Control flow draws them.

A name gets its value on one line only, so a variable that changes needs a \`phi\`, which picks a value by the block that ran last. \`%i\` is 0 coming from \`%entry\`, and \`%next\` coming round from \`%loop\`.`,
      document: view(intSum, { ...neon, stage: 'input', mark: ['= phi'], front: ['control-flow'] }),
      claims: [has('stage:input', '%i = phi i64 [ 0, %entry ], [ %next, %loop ]'), has('stage:input', 'br i1')],
    },
    {
      title: 'From your C',
      text: `clang's IR keeps each variable in memory, in an \`alloca\`, and loads it at every use. One of the first passes, \`mem2reg\`, turns those into plain values and phis.

Click a line of the C to mark the IR that came from it.`,
      document: view(addInC, { ...neon, stage: 'mem2reg', mark: ['for ('] }),
      claims: [has('stage:input', 'alloca'), lacks('stage:mem2reg', 'alloca'), has('stage:mem2reg', 'phi')],
    },
    {
      title: 'Vectors',
      text: `\`<4 x i32>\` is a vector of four lanes. The same \`load\`, \`add\` and \`store\` work on it.

Now you can read what \`vectorize\` did in the first loop: the block \`vector.body\` is your loop on \`<4 x i32>\`, with an \`%index\` that steps by 4.`,
      document: view(addInC, { ...neon, mark: ['a[i] + b[i]'] }),
      claims: [has('ir', 'load <4 x i32>'), has('ir', 'store <4 x i32>'), has('ir', '%index, 4')],
    },
  ],
  exercise: {
    title: 'Say restrict in IR',
    text: 'The vector loop here runs only after tests that `%d` overlaps neither input. Edit the IR to promise that, so that the tests go.',
    document: view(addOverlapping, { ...neon, mark: ['define'] }),
    goals: [
      has('ir', '<4 x i32>', { target: NEON, says: 'The IR has vectors of four lanes' }),
      lacks('remarks', 'run-time test', { says: 'It needs no run-time test' }),
    ],
    hints: ['The second step names the word. It goes between the type and the name.', 'Write `ptr noalias %d`.'],
    solution: view(edited(addOverlapping, ['ptr %d,', 'ptr noalias %d,']), neon),
  },
};
