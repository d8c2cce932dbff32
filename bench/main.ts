import { cpus } from 'node:os';
import { printRow, type Row } from './rows';

const sections: Record<string, () => Promise<Iterable<Row> | AsyncIterable<Row>>> = {
  compile: async () => (await import('./compile')).compileRows(),
  page: async () => (await import('./page')).pageRows(),
  'c-input': async () => (await import('./c-input')).cInputRows(),
  dumps: async () => (await import('./dumps')).dumpRows(),
  scaling: async () => (await import('./scaling')).scalingRows(),
  saxpy: async () => (await import('./saxpy')).saxpyRows(),
  shuffles: async () => (await import('./shuffles')).shuffleRows(),
  cycles: async () => (await import('./cycles')).cyclesRows(),
  programs: async () => (await import('./programs')).programRows(),
  'run-time': async () => (await import('./run-time')).runTimeRows(),
  riscv: async () => (await import('./riscv')).riscvRows(),
  idiomatic: async () => (await import('./idiomatic')).idiomaticRows(),
  nests: async () => (await import('./nests')).nestRows(),
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections);
const unknown = wanted.find((name) => !Object.hasOwn(sections, name));
if (unknown) {
  console.error(`The sections are ${Object.keys(sections).join(', ')}.`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}\n`);
console.log('| Work | Lanewise | Peer | At most | Holds |\n|---|---|---|---|---|');
for (const name of wanted) for await (const row of await sections[name]()) console.log(printRow(row));
