/** The length of the vector loop of `y[i] += k * x[i]`, for each vector that it stores, beside LLVM's. */
import { compile } from '../src';
import { targets } from '../src/compiler/targets';
import { runTool } from '../test/support/toolchain';
import type { Row } from './rows';

const source = `
define void @saxpy(ptr noalias %y, ptr noalias %x, float %k, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %px = getelementptr inbounds float, ptr %x, i64 %i
  %py = getelementptr inbounds float, ptr %y, i64 %i
  %xi = load float, ptr %px
  %yi = load float, ptr %py
  %product = fmul float %k, %xi
  %sum = fadd float %yi, %product
  store float %sum, ptr %py
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}`;

const VECTOR_PRODUCT = /\b(v?mulps|xvmulsp|fmul\s+[vz]\d|vfmul\.v)/;

/** Of the first loop that multiplies vectors. It has one product for each vector. */
function instructionsPerVector(assembly: string): number {
  const lines = assembly.split('\n');
  const product = lines.findIndex((line) => VECTOR_PRODUCT.test(line));
  const start = lines.findLastIndex((line, index) => index < product && /^\.L\w+:/.test(line));
  const label = new RegExp(`\\${lines[start].split(':')[0]}\\b`);
  const end = lines.findIndex((line, index) => index > product && label.test(line));
  const body = lines.slice(start, end + 1).filter((line) => /^\s+[a-z]/.test(line));
  return body.length / body.filter((line) => VECTOR_PRODUCT.test(line)).length;
}

export function* saxpyRows(): Generator<Row> {
  for (const { name, triple, llcFlags, scalable } of targets.filter(({ pointerBits = 64 }) => pointerBits === 64)) {
    const flags = ['-O2', `-mtriple=${triple}`, ...llcFlags];
    const folding = scalable ? ['-prefer-predicate-over-epilogue=predicate-dont-vectorize'] : [];
    const optimised = runTool('opt-22', [...flags, ...folding, '-S'], source).toString();
    const assemblies = [compile(source, { target: name }).text, runTool('llc-22', flags, optimised).toString()];
    const [ours, peer] = assemblies.map(instructionsPerVector);
    const slack = scalable ? 0 : 2;
    yield {
      work: `Instructions for each vector in the loop of \`saxpy\` on \`${name}\``,
      ours: ours.toFixed(2),
      peer: peer.toFixed(2),
      target: `the peer${slack === 0 ? '' : ` + ${slack}`}`,
      holds: ours <= peer + slack,
    };
  }
}
