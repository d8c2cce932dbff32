/** Programs that grow in one way each, for the limit tests and the benchmark. Each takes a rough count of lines. */

const repeat = (count: number, line: (index: number) => string): string =>
  Array.from({ length: Math.round(count) }, (_, index) => line(index)).join('');

/** One loop that adds 1 to an array, entered from block `from` and leaving to block `to`. */
const loop = (id: number | string, from: string, to: string): string => `l${id}:
  %i${id} = phi i64 [ 0, %${from} ], [ %n${id}, %l${id} ]
  %p${id} = getelementptr inbounds i32, ptr %a, i64 %i${id}
  %x${id} = load i32, ptr %p${id}
  %y${id} = add i32 %x${id}, 1
  store i32 %y${id}, ptr %p${id}
  %n${id} = add nuw nsw i64 %i${id}, 1
  %c${id} = icmp eq i64 %n${id}, %n
  br i1 %c${id}, label %${to}, label %l${id}
`;

const operations = ['add', 'xor', 'mul', 'sub'];

export const shapes: Record<string, (lines: number) => string> = {
  'more functions': (lines) =>
    repeat(
      lines / 15,
      (id) =>
        `define void @f${id}(ptr %a, i64 %n) {\nentry:\n  br label %l0\n${loop(0, 'entry', 'exit')}exit:\n  ret void\n}\n`,
    ),

  'one long block': (lines) => `define i32 @f(i32 %v0, i32 %v1) {
${repeat(lines, (id) => `  %v${id + 2} = ${operations[id % 4]} i32 %v${id + 1}, %v${id}\n`)}  ret i32 %v${Math.round(lines) + 1}
}
`,

  'many blocks': (lines) => {
    const count = Math.round(lines / 8);
    const step = (id: number): string => `b${id}:
  %x${id} = load volatile i32, ptr %p
  %c${id} = icmp sgt i32 %x${id}, ${id}
  br i1 %c${id}, label %t${id}, label %b${id + 1}
t${id}:
  store volatile i32 ${id}, ptr %p
  br label %b${id + 1}

`;
    return `define void @f(ptr %p) {\n${repeat(count, step)}b${count}:\n  ret void\n}\n`;
  },

  'many loops': (lines) => {
    const count = Math.round(lines / 10);
    const each = (id: number): string => loop(id, id === 0 ? 'entry' : `l${id - 1}`, `l${id + 1}`);
    return `define void @f(ptr %a, i64 %n) {\nentry:\n  br label %l0\n${repeat(count, each)}l${count}:\n  ret void\n}\n`;
  },

  'one huge web': (lines) => {
    const step = (id: number): string => `  %p${id} = getelementptr <4 x i32>, ptr %a, i64 ${id}
  %x${id} = load <4 x i32>, ptr %p${id}
  %s${id + 1} = ${operations[id % 4]} <4 x i32> %s${id}, %x${id}
  store <4 x i32> %s${id + 1}, ptr %p${id}
`;
    return `define void @f(ptr %a, <4 x i32> %s0) {\n${repeat(lines / 4, step)}  ret void\n}\n`;
  },

  'many calls': (lines) => `define internal i32 @g(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}
define i32 @f(i32 %v0, ptr %p) {
${repeat(lines / 2, (id) => `  %v${id + 1} = call i32 @g(i32 %v${id})\n  store volatile i32 %v${id + 1}, ptr %p\n`)}  ret i32 %v0
}
`,

  'many live values': (lines) => `define void @f(ptr %p) {
${repeat(lines / 2, (id) => `  %x${id} = load volatile i64, ptr %p\n`)}${repeat(lines / 2, (id) => `  store volatile i64 %x${id}, ptr %p\n`)}  ret void
}
`,
};

export function blockChain(count: number): string {
  const link = (id: number): string => `b${id}:\n  %v${id + 1} = xor i32 %v${id}, %k\n  br label %b${id + 1}\n`;
  return `define i32 @f(i32 %v0, i32 %k) {\n${repeat(count, link)}b${count}:\n  ret i32 %v${count}\n}\n`;
}

export function loopNest(depth: number): string {
  const head = (id: number): string =>
    `h${id}:\n  %k${id} = phi i64 [ 0, %${id === 0 ? 'entry' : `h${id - 1}`} ], [ %m${id}, %t${id} ]\n  br label %${id === depth - 1 ? 'lx' : `h${id + 1}`}\n`;
  const tail = (id: number): string =>
    `t${id}:\n  %m${id} = add i64 %k${id}, 1\n  %e${id} = icmp eq i64 %m${id}, %n\n  br i1 %e${id}, label %${id === 0 ? 'exit' : `t${id - 1}`}, label %h${id}\n`;
  const inner = loop('x', `h${depth - 1}`, `t${depth - 1}`);
  return `define void @f(ptr %a, i64 %n) {\nentry:\n  br label %h0\n${repeat(depth, head)}${inner}${repeat(depth, tail)}exit:\n  ret void\n}\n`;
}

export function wideSwitch(cases: number, spacing: number): string {
  return `define i32 @f(i32 %x, ptr %p) {
entry:
  switch i32 %x, label %exit [
${repeat(cases, (id) => `    i32 ${id * spacing}, label %c${id}\n`)}  ]
${repeat(cases, (id) => `c${id}:\n  store i32 ${id}, ptr %p\n  br label %exit\n`)}exit:
  %r = phi i32 [ -1, %entry ]${repeat(cases, (id) => `, [ ${(id * 7) % 1000}, %c${id} ]`)}
  ret i32 %r
}
`;
}

/** Each variable is set before one more way out, and all are read where the ways meet. */
export function earlyExits(count: number): string {
  const step = (id: number): string => `b${id}:
  %c${id} = load volatile i1, ptr %p
  br i1 %c${id}, label %set${id}, label %b${count}
set${id}:
  %x${id} = load volatile i32, ptr %p
  store i32 %x${id}, ptr %v${id}
  br label %b${id + 1}
`;
  return `define void @f(ptr %p) {
${repeat(count, (id) => `  %v${id} = alloca i32\n  store i32 ${id}, ptr %v${id}\n`)}  br label %b0
${repeat(count, step)}b${count}:
${repeat(count, (id) => `  %r${id} = load i32, ptr %v${id}\n  store volatile i32 %r${id}, ptr %p\n`)}  ret void
}
`;
}
