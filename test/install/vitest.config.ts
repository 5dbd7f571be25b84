import { defineConfig } from 'vitest/config';

// These install the package with npm, so they need a registry and git.
export default defineConfig({
  test: { include: ['test/install/*.test.ts'], testTimeout: 120_000, hookTimeout: 600_000 },
});
