/** The IR that lessons and examples share, and the helpers that spell it out. */

export interface Program {
  /** The C that it stands for. */
  readonly c: string;
  readonly source: string;
}

export const DATA_LAYOUT = 'target datalayout = "e-m:e-i64:64-n32:64"';

/** Puts the C above the IR, as a comment. */
export function program(c: string, ir: string): Program {
  const comment = c.split('\n').map((line) => `; ${line}`);
  return { c, source: `${comment.join('\n')}\n\n${ir.trim()}\n\n${DATA_LAYOUT}\n` };
}

/** `%name = array[index]`. */
export function load(name: string, type: string, array: string, index = '%i'): string {
  return `%${name}.p = getelementptr inbounds ${type}, ptr %${array}, i64 ${index}\n%${name} = load ${type}, ptr %${name}.p`;
}

/** `array[index] = value`. */
export function store(value: string, type: string, array: string, index = '%i'): string {
  return `%${array}.q = getelementptr inbounds ${type}, ptr %${array}, i64 ${index}\nstore ${type} ${value}, ptr %${array}.q`;
}

interface Loop {
  readonly name: string;
  /** All but the last, which is the trip count `%n`. */
  readonly parameters: string;
  /** One instruction or label to a line. */
  readonly body: readonly string[];
  /** `%sum` starts as `start`, becomes `%sum.next`, and is returned. */
  readonly sum?: { readonly type: string; readonly start: string };
  /** A constant trip count, in place of `%n`. */
  readonly trips?: number;
}

/** `for (i = 0; i < n; i++)`, as clang leaves it: behind a guard, and with the test at the bottom. */
export function loop({ name, parameters, body, sum, trips }: Loop): string {
  const lines = body.flatMap((text) => text.split('\n'));
  const latch = `%${lines.findLast((line) => line.endsWith(':'))?.slice(0, -1) ?? 'loop'}`;
  const guard = trips ? ['br label %loop'] : ['%any = icmp sgt i64 %n, 0', 'br i1 %any, label %loop, label %exit'];
  const skipped = sum && !trips ? `[ ${sum.start}, %entry ], ` : '';
  const all = [
    ...guard,
    'loop:',
    `%i = phi i64 [ 0, %entry ], [ %next, ${latch} ]`,
    ...(sum ? [`%sum = phi ${sum.type} [ ${sum.start}, %entry ], [ %sum.next, ${latch} ]`] : []),
    ...lines,
    '%next = add nuw nsw i64 %i, 1',
    `%more = icmp slt i64 %next, ${trips ?? '%n'}`,
    'br i1 %more, label %loop, label %exit',
    'exit:',
    ...(sum ? [`%total = phi ${sum.type} ${skipped}[ %sum.next, ${latch} ]`, `ret ${sum.type} %total`] : ['ret void']),
  ];
  const text = all.map((line) => (line.endsWith(':') ? `\n${line}` : `  ${line}`)).join('\n');
  return `define ${sum?.type ?? 'void'} @${name}(${[parameters, !trips && 'i64 %n'].filter(Boolean).join(', ')}) {\nentry:\n${text}\n}`;
}
