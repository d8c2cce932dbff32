// Runs a program that was linked with runtime.c.
import { readFileSync, readSync, writeSync } from 'node:fs';

const bytesAt = (address, size) => new Uint8Array(instance.exports.memory.buffer, address, size);
const calls = [
  (file, address, size) => readSync(file, bytesAt(address, size)),
  (file, address, size) => writeSync(file, bytesAt(address, size)),
  // The test's own time limit stands in for the timer.
  () => 0,
  (status) => process.exit(status & 255),
];

function system_call(first, second, third, number) {
  for (;;) {
    try {
      return calls[number](first, second, third);
    } catch (error) {
      if (error.code !== 'EAGAIN') throw error;
    }
  }
}

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { env: { system_call } });
try {
  instance.exports._start();
} catch {
  process.kill(process.pid, 'SIGILL');
}
