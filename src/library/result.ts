import type { CompileResult, Diagnostic } from '..';
import { messageWithHeader } from '../compiler/ir/diagnostic';
import type { ModuleOutput } from '../compiler/pipeline/results';

/** The compiler's own diagnostics have more, which callers must not come to rely on. */
function declaredFields({ severity, line, column, message, function: name }: Diagnostic): Diagnostic {
  return name === undefined ? { severity, line, column, message } : { severity, line, column, message, function: name };
}

export function resultOf({ ok, target, text, diagnostics, report }: ModuleOutput): CompileResult {
  const declared = diagnostics.map((each) => declaredFields({ ...each, message: messageWithHeader(each) }));
  return { ok, target, text, diagnostics: declared, report };
}
