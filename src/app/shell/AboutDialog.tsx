import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useClangIr } from '../state/language';
import { useCompilation } from '../state/results';
import { documentFileName, download, downloadSource } from '../storage/files';
import { CopyField } from '../ui/CopyField';
import { Button } from '../ui/controls';
import { Dialog } from '../ui/overlays';
import type { DialogProps } from './dialogs';
import { llvmCommands } from './llvm-commands';

export default function AboutDialog({ onClose }: DialogProps): ReactNode {
  const compilation = useCompilation();
  const file = documentFileName('.ll');
  const clangIr = useClangIr();
  const nearest = compilation && llvmCommands(compilation, file);
  return (
    <Dialog title="Lanewise is not LLVM" onClose={onClose}>
      <p>
        Lanewise reads and prints LLVM's IR, but its passes and code generators are its own. They follow designs from
        LLVM, Polly, ART, ISPC and Subzero. Clang only translates C for it, so what you see here is not what clang would
        make. Everything runs in this browser, and your code goes nowhere.
      </p>
      {nearest && (
        <>
          <h3>The nearest LLVM commands, for your passes and target</h3>
          <CopyField label="The opt command" text={nearest.opt} />
          <CopyField label="The llc command" text={nearest.llc} />
          <div className="row">
            <p className="muted spacer">
              <code>opt</code> skips functions marked <code>optnone</code>. To keep that off, give clang{' '}
              <code>-Xclang -disable-O0-optnone</code>.
            </p>
            <Button look="outlined" icon={Download} onClick={clangIr ? () => download(file, clangIr) : downloadSource}>
              {clangIr ? "Download clang's IR" : 'Download source'}
            </Button>
          </div>
        </>
      )}
    </Dialog>
  );
}
