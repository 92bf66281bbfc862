/** The unpacked app in one file, for distributions that take no .deb. It needs GNU tar. */
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import type { Release } from './release.ts'

export function writeTarball({ version, unpacked, output, quick }: Release): string {
  const name = `sewall-${version}-linux-${process.arch}`
  const path = join(output, `${name}.tar.gz`)
  execFileSync('tar', [
    '--create',
    `--file=${path}`,
    `--use-compress-program=gzip ${quick ? '--fast' : '--best'}`,
    '--owner=root:0',
    '--group=root:0',
    '--mode=u=rwX,go=rX,a-s',
    `--transform=s,^\\.,${name},S`,
    `--directory=${unpacked}`,
    '.',
  ])
  return path
}
