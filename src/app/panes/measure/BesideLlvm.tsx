/** Our remarks and assembly, beside those of the real LLVM. */
import { ListTree } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LlvmBuild } from '../../../clang/front-end';
import type { WasmBuilds } from '../../../worker/wasm-builds';
import { Listing } from '../../listing/Listing';
import { openDump } from '../../llvm/intake';
import { Button } from '../../ui/controls';
import { TARGET } from './run';

function linesOf(assembly: string, symbol: string): { text: string }[] {
  const lines = assembly.split('\n');
  const start = lines.findIndex((line) => line.startsWith(`${symbol}:`));
  const end = lines.findIndex((line, index) => index > start && line.includes('end_function'));
  const shown = lines.slice(start, end + 1).filter((line) => !/^\s*(\.loc|\.file|\.L|#|$)/.test(line));
  return shown.map((line) => ({
    text: line
      .replace(/\s*#.*/, '')
      .replace(/^\t/, '  ')
      .replace(/\s*\t/, ' '),
  }));
}

export function BesideLlvm({ ours, llvm, symbol }: { ours: WasmBuilds; llvm: LlvmBuild; symbol: string }): ReactNode {
  const theirs = llvm.remarks.map(({ line, message }) => (line > 0 ? `Line ${line}: ${message}` : message));
  const sides = [
    { title: 'Lanewise', remarks: ours.remarks, lines: ours.listing },
    { title: 'LLVM -O3', remarks: theirs, lines: linesOf(llvm.assembly, symbol), dump: llvm.dump },
  ];
  return (
    <div className="measure-sides">
      {sides.map(({ title, remarks, lines, dump }) => (
        <section key={title} aria-label={`${title} on WebAssembly`}>
          <header>
            <strong>{title}</strong>
            {dump && (
              <Button icon={ListTree} onClick={() => openDump(new File([dump], 'llvm-pipeline.ll'))}>
                Open its pipeline
              </Button>
            )}
          </header>
          <ul className="plain-list">
            {remarks.length === 0 && <li className="muted">Its vectorisers have nothing to say.</li>}
            {[...new Set(remarks)].map((remark) => (
              <li key={remark}>{remark}</li>
            ))}
          </ul>
          <div className="measure-listing">
            <Listing
              label={`WebAssembly from ${title}`}
              lines={lines}
              defineLine={ours.line}
              language="machine"
              target={TARGET}
            />
          </div>
        </section>
      ))}
    </div>
  );
}
