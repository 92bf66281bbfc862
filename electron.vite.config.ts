import react from '@vitejs/plugin-react'
import { defineConfig, type UserConfig } from 'electron-vite'

/** Each bundle carries the licences of the libraries in it. */
const license = { fileName: 'licences.md' }

/**
 * Each of these modules shares one file with all that it imports and no earlier one does. Node takes most of a
 * millisecond to load any file, and `sewall search` would otherwise start with sixty.
 */
const groups = Object.entries({
  threads: /engine[\\/]threads\.ts$/,
  text: /shared[\\/]text\.ts$/,
  order: /order[\\/]restart\.ts$/,
  terminal: /commander|cli[\\/]terminal\.ts$/,
  models: /search[\\/]search\.ts$|data[\\/]prepare\.ts$/,
  files: /files[\\/]read\.ts$/,
  search: /cli[\\/]search\.ts$/,
}).map(([name, test]) => ({ name, test }))

/**
 * `--mode cli` builds all that runs on plain Node: the command, the engine and their threads. Entries and
 * chunks share one folder, so that any of them finds a thread's file beside itself.
 */
const node: UserConfig['main'] = {
  build: {
    target: 'node20',
    // Less text to parse at every start.
    minify: true,
    license,
    rolldownOptions: {
      input: {
        cli: 'src/main/cli/index.ts',
        engine: 'src/main/engine/process.ts',
        worker: 'src/main/engine/worker.ts',
        thread: 'src/main/engine/thread.ts',
      },
      output: { chunkFileNames: '[name]-[hash].js', codeSplitting: { groups } },
    },
  },
}

/** CommonJS loads synchronously, which the set-up before Electron is ready and a sandboxed preload both need. */
const main: UserConfig['main'] = {
  build: {
    target: 'node20',
    outDir: 'out/app',
    license,
    rolldownOptions: { input: { app: 'src/main/app/index.ts' }, output: { format: 'cjs' } },
  },
}

const preload: UserConfig['preload'] = {
  build: { rolldownOptions: { input: 'src/main/app/preload.ts', output: { format: 'cjs' } } },
}

const renderer: UserConfig['renderer'] = {
  plugins: [react()],
  build: { target: 'chrome130', minify: true, license, chunkSizeWarningLimit: 2000 },
}

export default defineConfig(({ mode }) => (mode === 'cli' ? { main: node } : { main, preload, renderer }))
