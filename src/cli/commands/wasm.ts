import { wasmSimd } from '../../compiler/targets/list';
import { AssemblyError, assembleWasm } from '../../compiler/targets/wasm32/binary';
import { withPlainNames } from '../demangle';
import { ExitStatus, Failure } from '../failure';
import { printDiagnostics, writeOutput } from '../files';
import { loadFile } from '../input';
import { fileCommand, type SettingsFlags, settingsFrom } from '../settings';

export const wasm = fileCommand('wasm')
  .description('write a WebAssembly module that stands alone')
  .requiredOption('-o, --output <file>', 'write here, or with - to standard output')
  .action(async (file: string, given: SettingsFlags & { readonly output: string }) => {
    const flags = { ...given, target: given.target ?? wasmSimd.name };
    if (flags.target !== wasmSimd.name) throw new Failure(`wasm compiles only for ${wasmSimd.name}`, ExitStatus.usage);
    const settings = settingsFrom(flags);
    const { ok, text, diagnostics } = (await loadFile(file, flags)).output('asm', settings);
    printDiagnostics(file, await withPlainNames(diagnostics));
    if (!ok) process.exitCode = ExitStatus.failed;
    try {
      if (ok) await writeOutput(flags.output, assembleWasm(text));
    } catch (error) {
      throw error instanceof AssemblyError ? new Failure(error.message, ExitStatus.failed) : error;
    }
  });
