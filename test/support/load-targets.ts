// Vitest runs a set-up file again for each test file. What it imports is loaded once.
import '../../src/compiler/targets';
