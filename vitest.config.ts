import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/load-targets.ts'],
    // The compiler keeps no state between modules, so one load of it can serve every test file.
    isolate: false,
    // By default one core is left idle, which is half of a small CI machine.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
