/** What Windows and network drives do, played by the file system of this one. */
import { closeSync, openSync, readdirSync, readFileSync, symlinkSync, writeSync } from 'node:fs'
import { afterEach, expect, test, vi } from 'vitest'
import { checkOutput } from '#main/cli/outputs.ts'
import { databaseBytes } from '#main/session/database-bytes.ts'
import { readRun, recordRun } from '#main/session/record.ts'
import { replaceFile } from '#main/session/replace-file.ts'
import { Session } from '#main/session/session.ts'
import { scratchFiles } from '../../support/cli.ts'
import { analysed } from '../../support/sessions.ts'

const drive = await vi.hoisted(async () => {
  const { default: fs } = await import('node:fs')
  const { syncBuiltinESMExports } = await import('node:module')
  const { statSync, rename, renameSync, read } = fs
  const state = { inode: undefined as bigint | undefined, refusals: 0, onRefusal: () => {} }
  const refusal = () => {
    if (state.refusals-- <= 0) return undefined
    state.onRefusal()
    return Object.assign(new Error('EPERM'), { code: 'EPERM', syscall: 'rename' })
  }
  Object.assign(fs, {
    statSync(path, options) {
      const stats = statSync(path, options)
      return stats && state.inode !== undefined ? Object.assign(stats, { ino: state.inode }) : stats
    },
    rename(from, to, done) {
      const error = refusal()
      return error ? done(error) : rename(from, to, done)
    },
    renameSync(from, to) {
      const error = refusal()
      if (error) throw error
      renameSync(from, to)
    },
    read(descriptor, buffer, offset, length, position, done) {
      const locked =
        position === null ||
        position === undefined ||
        (position < 2 ** 30 + 512 && position + length > 2 ** 30)
      return locked && fs.fstatSync(descriptor).size > 2 ** 30
        ? done(Object.assign(new Error('EBUSY'), { code: 'EBUSY' }))
        : read(descriptor, buffer, offset, length, position, done)
    },
  })
  syncBuiltinESMExports()
  return state
})
afterEach(() => void Object.assign(drive, { inode: undefined, refusals: 0, onRefusal() {} }))

const file = scratchFiles()
const fires = await analysed()

test.each([0n, 2n ** 64n - 1n])('where every inode is %s, files are still told apart', async (inode) => {
  drive.inode = inode
  const [path, other, link] = ['own', 'other', 'link'].map((name) => file(`${name}-${inode}.sewall`))
  await recordRun(path, fires)
  Session.openOrCreate(other).close()
  symlinkSync(path, link)
  const session = new Session(path)
  expect(() => new Session(link)).toThrow('is open in another')
  new Session(other).close()
  await session.saveAs(other)
  expect(session.path).toBe(other)
  session.close()
  expect((await readRun(other)).run.id).toBe(1)

  const rules = { kind: { name: '', recognises: () => true }, others: [file('log.csv', 'a')] }
  await checkOutput(file('report.html', 'a'), rules)
  await expect(checkOutput(file('log.csv'), rules)).rejects.toThrow('already used')
})

test('a file that is held for a moment is replaced all the same, with the changes made meanwhile', async () => {
  drive.refusals = 3
  await replaceFile(file('table.csv', 'old'), 'new')
  expect(readFileSync(file('table.csv'), 'utf8')).toBe('new')

  drive.refusals = 3
  const session = Session.openOrCreate(file('draft.sewall'))
  const { contents, view } = session.workspace()
  drive.refusals = 1
  drive.onRefusal = () => session.saveWorkspace({ contents, view: { ...view, page: 'lab' } })
  await session.saveAs(file('named.sewall'))
  expect(session.workspace().view.page).toBe('lab')
  session.close()
})

test('a file that stays held is left as it was, and the message says to close it', async () => {
  drive.refusals = Infinity
  await expect(replaceFile(file('held.csv', 'old'), 'new')).rejects.toThrow('another program has it open')
  expect(readFileSync(file('held.csv'), 'utf8')).toBe('old')
  expect(readdirSync(file('.')).filter((name) => name.endsWith('.tmp'))).toEqual([])
})

test('a session over 1 GiB is copied whole, without reading the bytes that SQLite locks', async () => {
  const descriptor = openSync(file('large.sewall'), 'w')
  writeSync(descriptor, 'before', 2 ** 30 - 6)
  writeSync(descriptor, 'after', 2 ** 30 + 512)
  closeSync(descriptor)
  let size = 0
  let end = Buffer.alloc(0)
  for await (const bytes of databaseBytes(file('large.sewall'))) {
    size += bytes.length
    end = Buffer.concat([end, bytes.subarray(-523)]).subarray(-523)
  }
  expect([size, end.toString()]).toEqual([2 ** 30 + 517, `before${'\0'.repeat(512)}after`])
})
