import { defineConfig } from 'vitest/config'

const testTimeout = 60_000

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', include: ['test/{shared,main,renderer}/**/*.test.ts'], testTimeout } },
      { test: { name: 'data', include: ['test/data/**/*.test.ts'], testTimeout } },
      { test: { name: 'peers', include: ['test/peers/**/*.test.ts'], testTimeout } },
    ],
  },
})
