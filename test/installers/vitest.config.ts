import { defineConfig } from 'vitest/config';

// Each of these builds dist/ again, so none may run beside another test.
export default defineConfig({
  test: {
    include: ['test/installers/*.test.ts'],
    testTimeout: 600_000,
    fileParallelism: false,
    unstubEnvs: true,
  },
});
