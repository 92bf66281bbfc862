import react from '@vitejs/plugin-react'
import { defineConfig, type UserConfig } from 'electron-vite'

/** Entries and chunks share one folder, so that any of them finds a thread's file beside itself. */
const main: UserConfig['main'] = {
  build: {
    target: 'node20',
    rolldownOptions: {
      input: { cli: 'src/main/cli/index.ts', thread: 'src/main/engine/thread.ts' },
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
}

const renderer: UserConfig['renderer'] = { plugins: [react()], build: { target: 'chrome130', minify: true } }

export default defineConfig(({ mode }) => (mode === 'cli' ? { main } : { main, renderer }))
