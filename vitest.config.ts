import { defineConfig } from 'vitest/config'

const testTimeout = 60_000

export default defineConfig({
  test: {
    // The default leaves one core idle, which is half of a small machine.
    maxWorkers: '100%',
    projects: [
      { test: { name: 'unit', include: ['test/{shared,main,renderer}/**/*.test.ts'], testTimeout } },
      { test: { name: 'data', include: ['test/data/**/*.test.ts'], testTimeout } },
      { test: { name: 'peers', include: ['test/peers/**/*.test.ts'], testTimeout } },
    ],
  },
})
