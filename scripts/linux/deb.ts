/**
 * The package for Debian and Ubuntu. It needs dpkg-deb.
 *
 * Chromium's sandbox needs either user namespaces or its helper, setuid root. The helper is always installed so, and
 * Chromium uses it only where it finds no namespaces; whether root has them at install time says nothing about users.
 * There are no install scripts: dpkg's triggers refresh the menus, icons and file types.
 */
import { execFileSync } from 'node:child_process'
import { chmodSync, cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import type { Release } from './release.ts'

const ROOT = resolve(import.meta.dirname, '../..')
/** The helper cannot start a program whose path has a space in it. */
const HOME = '/opt/sewall'
const ARCHITECTURE = process.arch === 'x64' ? 'amd64' : process.arch

/**
 * Ubuntu 24.04 and Debian 13 added "t64" to these names. The new name comes first, because there the old one is
 * a virtual package, which apt may satisfy with a stand-in.
 */
const RENAMED = [
  'libasound2',
  'libatk-bridge2.0-0',
  'libatk1.0-0',
  'libatspi2.0-0',
  'libcups2',
  'libglib2.0-0',
  'libgtk-3-0',
]

/** The libraries that Electron and better-sqlite3 link to. The two versions are those of better-sqlite3's binary. */
const DEPENDS = [
  'libc6 (>= 2.34)',
  'libstdc++6 (>= 11)',
  ...RENAMED.map((name) => `${name}t64 | ${name}`),
  'libcairo2',
  'libdbus-1-3',
  'libdrm2',
  'libexpat1',
  'libgbm1',
  'libgcc-s1',
  'libnspr4',
  'libnss3',
  'libpango-1.0-0',
  'libudev1',
  'libx11-6',
  'libxcb1',
  'libxcomposite1',
  'libxdamage1',
  'libxext6',
  'libxfixes3',
  'libxkbcommon0',
  'libxrandr2',
]

function layOut(tree: string, { id, unpacked }: Release): void {
  const sources = {
    [HOME]: unpacked,
    [`/usr/share/applications/${id}.desktop`]: join(import.meta.dirname, `${id}.desktop`),
    [`/usr/share/mime/packages/${id}.xml`]: join(import.meta.dirname, `${id}.xml`),
    [`/usr/share/icons/hicolor/512x512/apps/${id}.png`]: join(ROOT, 'resources/icon.png'),
    [`/usr/share/icons/hicolor/scalable/apps/${id}.svg`]: join(ROOT, 'resources/icon.svg'),
    '/usr/share/doc/sewall/copyright': join(ROOT, 'LICENSE'),
  }
  for (const [path, source] of Object.entries(sources)) cpSync(source, join(tree, path), { recursive: true })
  mkdirSync(join(tree, 'usr/bin'))
  symlinkSync(`${HOME}/sewall-app`, join(tree, 'usr/bin/sewall-app'))
}

function control(tree: string, { version, description, authors }: Release): string {
  const fields = {
    Package: 'sewall',
    // A tilde sorts a pre-release before its release.
    Version: version.replace('-', '~'),
    Architecture: ARCHITECTURE,
    Maintainer: authors,
    Section: 'science',
    Priority: 'optional',
    'Installed-Size': parseInt(execFileSync('du', ['-sk', tree], { encoding: 'utf8' })),
    Depends: DEPENDS.join(', '),
    Description: `Workbench for path analysis\n ${description}`,
  }
  return Object.entries(fields)
    .map(([name, value]) => `${name}: ${value}\n`)
    .join('')
}

export function writeDeb(release: Release): string {
  const path = join(release.output, `sewall_${release.version}_${ARCHITECTURE}.deb`)
  const tree = mkdtempSync(join(tmpdir(), 'sewall-deb-'))
  try {
    layOut(tree, release)
    mkdirSync(join(tree, 'DEBIAN'))
    writeFileSync(join(tree, 'DEBIAN/control'), control(tree, release))
    // Whatever the builder's umask, everyone may read and only root may write.
    execFileSync('chmod', ['-R', 'u=rwX,go=rX', tree])
    chmodSync(join(tree, HOME, 'chrome-sandbox'), 0o4755)
    const compression = release.quick ? '-Znone' : '-Zxz'
    execFileSync('dpkg-deb', ['--root-owner-group', compression, '--build', tree, path])
  } finally {
    rmSync(tree, { recursive: true })
  }
  return path
}
