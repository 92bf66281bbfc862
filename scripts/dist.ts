/**
 * `npm run dist -- [--dir] [--quick] [--linux] [--mac] [--win]` packages the built app into dist/. Without a platform
 * it builds for this one; `--dir` stops at the unpacked app, and `--quick` compresses lightly.
 * ELECTRON_OVERRIDE_DIST_PATH names a local runtime.
 */
import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { build, type Configuration } from 'electron-builder'
import { writeDeb } from './linux/deb.ts'
import type { Release } from './linux/release.ts'
import { writeTarball } from './linux/tarball.ts'

const ROOT = resolve(import.meta.dirname, '..')
const OUTPUT = join(ROOT, 'dist')
const APP_ID = 'app.sewall.workbench'
const AUTHORS = 'The Sewall authors'
const SQLITE = 'node_modules/better-sqlite3'
const localRuntime = process.env.ELECTRON_OVERRIDE_DIST_PATH

const flag = { type: 'boolean' } as const
const { values: flags } = parseArgs({
  options: { dir: flag, quick: flag, linux: flag, mac: flag, win: flag },
})

const config: Configuration = {
  appId: APP_ID,
  copyright: AUTHORS,
  electronVersion: manifestOf('node_modules/electron').version,
  electronDist: localRuntime,
  directories: { output: OUTPUT },
  compression: flags.quick ? 'store' : 'normal',
  icon: 'resources/icon.png',
  // better-sqlite3 ships a Node-API binary for each platform.
  npmRebuild: false,
  asarUnpack: ['**/*.node'],
  fileAssociations: [
    {
      ext: 'sewall',
      name: 'Sewall session',
      description: 'Sewall session',
      role: 'Editor',
    },
  ],
  electronFuses: {
    runAsNode: false,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    grantFileProtocolExtraPrivileges: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    resetAdHocDarwinSignature: true,
  },
  // Linux packages are made in ./linux. The packager's AppImage turns the sandbox off where namespaces are restricted.
  linux: { target: 'dir', executableName: 'sewall-app' },
  mac: { target: 'dmg', category: 'public.app-category.productivity', hardenedRuntime: true },
  win: { target: 'nsis' },
  // File types can be registered only for the whole machine.
  nsis: { oneClick: false, perMachine: true },
  publish: null,
  // The offline runtime keeps its launcher here.
  afterExtract: ({ appOutDir }) => rmSync(join(appOutDir, 'resources/app'), { recursive: true, force: true }),
}

function manifestOf(folder: string): Record<string, string> {
  return JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'))
}

/** The packager refuses Electron as a dependency, which `sewall open` needs; so it gets a manifest of its own. */
function stage(folder: string): void {
  const binaries = localRuntime ? `${SQLITE}/build/Release` : `${SQLITE}/prebuilds`
  mkdirSync(join(folder, SQLITE), { recursive: true })
  for (const path of ['out', 'resources', 'LICENSE', `${SQLITE}/lib`, `${SQLITE}/LICENSE`, binaries])
    cpSync(join(ROOT, path), join(folder, path), { recursive: true })

  const sqlite = manifestOf(SQLITE)
  const { name, productName, version, description, license, type, main } = manifestOf('.')
  const app = { name, productName, version, description, license, type, main, author: AUTHORS }
  writeFileSync(
    join(folder, 'package.json'),
    JSON.stringify({
      ...app,
      desktopName: `${APP_ID}.desktop`,
      dependencies: { [sqlite.name]: sqlite.version },
    }),
  )
  // Its one dependency serves only to compile it.
  writeFileSync(join(folder, SQLITE, 'package.json'), JSON.stringify({ ...sqlite, dependencies: {} }))
}

function packageForLinux(): void {
  const { version, description } = manifestOf('.')
  const release: Release = {
    id: APP_ID,
    version,
    description,
    authors: AUTHORS,
    unpacked: join(OUTPUT, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`),
    output: OUTPUT,
    quick: flags.quick ?? false,
  }
  console.log(`Wrote ${writeTarball(release)}`)
  if (spawnSync('dpkg-deb', ['--version']).error) console.warn('No .deb was written, for want of dpkg-deb.')
  else console.log(`Wrote ${writeDeb(release)}`)
}

const forLinux = flags.linux || (process.platform === 'linux' && !flags.mac && !flags.win)
const projectDir = mkdtempSync(join(tmpdir(), 'sewall-dist-'))
try {
  stage(projectDir)
  const targets = (wanted?: boolean): string[] | undefined => (wanted ? [] : undefined)
  await build({
    projectDir,
    config,
    dir: flags.dir,
    linux: targets(flags.linux),
    mac: targets(flags.mac),
    win: targets(flags.win),
  })
} finally {
  rmSync(projectDir, { recursive: true })
}
if (forLinux && !flags.dir) packageForLinux()
