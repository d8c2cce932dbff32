/** What Measure needs of the compiler. */

import type { ListingLine } from '../compiler/ir/diagnostic';
import { VECTORISING_PASSES } from '../compiler/pipeline/cycles';
import type { Session } from '../compiler/pipeline/session';
import { withoutDirectives } from '../listing/lines';
import type { Scenario } from '../measure/protocol';
import { scenarioOf } from '../measure/scenario';
import type { Subject } from './protocol';
import { speedsOf } from './speeds';

export interface WasmBuilds {
  /** Or why there is none. */
  readonly scenario: Scenario | string;
  /** The whole module's assembly, as it is and with no pass that vectorises. */
  readonly assembly: string;
  readonly scalarAssembly: string;
  /** For LLVM. */
  readonly ir: string;
  readonly line: number;
  readonly listing: readonly ListingLine[];
  readonly remarks: readonly string[];
  /** Estimated, if one loop does the work. */
  readonly cyclesPerElement: number | undefined;
}

export function wasmBuilds(session: Session, subject: Subject): WasmBuilds {
  const { function: name, settings } = subject;
  const { compiled, assembly, remarks, diagnostics, line } = session.compile(name, settings);
  const refusal = diagnostics.find(({ severity }) => severity === 'error')?.message;
  const [main, other] = speedsOf(session, subject, {}).loops.filter(({ isRemainder }) => !isRemainder);
  return {
    scenario: compiled
      ? scenarioOf(session.definition(name), session.plan(settings).target)
      : `The function does not compile for WebAssembly. ${refusal}`,
    assembly: session.output('asm', settings).text,
    scalarAssembly: session.output('asm', {
      ...settings,
      disable: [...(settings.disable ?? []), ...VECTORISING_PASSES],
    }).text,
    ir: session.output('ir', { ...settings, passes: [] }).text,
    line,
    listing: withoutDirectives(assembly),
    remarks: remarks
      .filter(({ pass, kind }) => VECTORISING_PASSES.includes(pass) && kind !== 'note')
      .map(({ message }) => message),
    cyclesPerElement: main && !other ? main.cycles / main.elements : undefined,
  };
}
