import { catalogue } from '../../src/compiler/pipeline/catalogue';
import { Session } from '../../src/compiler/pipeline/session';

export const targetNames = catalogue.targets.map(({ name }) => name);

/** `fn` is the last function of the source. */
export function load(source, settings = {}) {
  const session = new Session();
  const error = session.load(source).diagnostics.find(({ severity }) => severity === 'error');
  if (error) throw new Error(`Line ${error.line}: ${error.message}`);
  return { module: session.module, fn: session.module.definitions().at(-1), plan: session.plan(settings) };
}

/** `d[i] = a[i] + 1` for `n` words. */
export const increment = (attributes = '') => `
define void @increment(ptr ${attributes} %d, ptr ${attributes} %a, i64 %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from, align 4
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %d, i64 %i
  store i32 %y, ptr %to, align 4
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}`;
