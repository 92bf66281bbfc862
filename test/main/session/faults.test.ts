import { spawnSync } from 'node:child_process'
import {
  chmodSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
} from 'node:fs'
import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { Connection } from '#main/session/connection.ts'
import { explained } from '#main/session/faults.ts'
import { readRun, recordRun } from '#main/session/record.ts'
import { replaceFile } from '#main/session/replace-file.ts'
import { Session } from '#main/session/session.ts'
import { scratchFiles } from '../../support/cli.ts'
import { analysed, integrityOf, snapshotOf } from '../../support/sessions.ts'

const file = scratchFiles()
const fires = await analysed()

/** Runs code in another process, after the shell command `limit`. Returns what each `attempt` came to. */
function elsewhere(code: string, limit = 'true') {
  const script = `
    import { Session } from '#main/session/session.ts'
    import { replaceFile } from '#main/session/replace-file.ts'
    const attempt = async (action) => { try { await action(); console.log('done') } catch (error) { console.log(error.name + ': ' + error.message) } }
    const [path, other, third] = process.argv.slice(1)
    ${code}`
  return (...paths: string[]) => {
    const command = [
      `${limit} && exec "$@"`,
      'sh',
      process.execPath,
      '--input-type=module',
      '-e',
      script,
      ...paths,
    ]
    const { stdout, stderr } = spawnSync('sh', ['-c', ...command], {
      encoding: 'utf8',
      cwd: resolve(import.meta.dirname, '../../..'),
    })
    return (stdout + stderr).trim().split('\n')
  }
}

// The system refuses to let a file grow past 1 MB or so.
test('when a file can grow no more, each write says so, nothing saved is lost, and work goes on', async () => {
  mkdirSync(file('full'))
  const path = file('full/full.sewall')
  const run = await recordRun(path, fires)
  const outcomes = elsewhere(
    `const session = new Session(path)
    const workspace = session.workspace()
    const large = 'x'.repeat(3e6)
    await attempt(() => session.addSource({ kind: 'matrix', rows: 9, names: [large], covariance: Float64Array.of(1) }))
    await attempt(() => session.saveWorkspace({ ...workspace, view: { ...workspace.view, tabs: { large } } }))
    await attempt(() => replaceFile(other, large))
    await attempt(() => session.saveWorkspace({ ...workspace, view: { ...workspace.view, page: 'lab' } }))`,
    'ulimit -f 2000',
  )(path, file('full/report.html', 'the earlier report'))

  expect(outcomes).toEqual([
    ...Array(2).fill(expect.stringMatching(/^InputError: .* the drive refused/)),
    expect.stringMatching(/^InputError: .* larger than a file may be/),
    'done',
  ])
  expect(integrityOf(path)).toBe('ok')
  expect(await readRun(path)).toMatchObject({ run, workspace: { view: { page: 'lab' } } })
  expect(readFileSync(file('full/report.html'), 'utf8')).toBe('the earlier report')
  expect(readdirSync(file('full')).sort()).toEqual(['full.sewall', 'report.html'])
})

test('only a full disk is called one', () => {
  const reason = (code: string, syscall?: string) =>
    (explained(Object.assign(new Error(), { code, syscall }), 'a.sewall') as Error).message
  for (const code of ['ENOSPC', 'SQLITE_FULL']) expect(reason(code)).toContain('the disk is full')
  expect(reason('EDQUOT', 'write')).toContain('quota')
  expect(reason('SQLITE_IOERR_FSYNC')).toContain('disconnected or failing')
  for (const code of ['EIO', 'ESTALE']) expect(reason(code, 'write')).toContain(`(${code}). Check its drive`)
  expect(reason('SQLITE_IOERR_READ')).toContain('Check its drive')
})

test('an error that is not the disk’s passes unchanged, whatever its code', () => {
  const error = new DOMException('Stopped', 'AbortError')
  expect(explained(error, 'a.sewall')).toBe(error)
})

test('a read-only session in a folder that can be written goes on in a copy', async () => {
  mkdirSync(file('open'))
  const path = file('open/kept.sewall')
  await recordRun(path, fires)
  chmodSync(file('.'), 0o755)
  chmodSync(file('open'), 0o777)
  chmodSync(path, 0o444)
  const outcomes = elsewhere(`
    new Session(path, 'read').close()
    if (process.getuid() === 0) process.setuid(65534)
    await attempt(() => new Session(path))
    await attempt(async () => (await Session.openOrCopy(path, other)).deleteRun(1))`)(
    path,
    file('open/copy.sewall'),
  )
  expect(outcomes).toEqual([expect.stringContaining('is read-only'), 'done'])
  expect((await readRun(path)).run.id).toBe(1)
})

test('a commit is synced through the drive’s cache, and so is the removal of its journal', async () => {
  await recordRun(file('durable.sewall'), fires)
  const connection = new Connection(file('durable.sewall'), 'write')
  const setting = (name: string) => connection.read((database) => database.pragma(name, { simple: true }))
  expect([setting('fullfsync'), setting('synchronous')]).toEqual([1, 3])
  connection.close()
})

test('a session in a read-only folder can be read and goes on in a copy; every write there is refused', async () => {
  mkdirSync(file('locked'))
  const path = file('locked/locked.sewall')
  await recordRun(path, fires)
  chmodSync(file('.'), 0o755)
  mkdirSync(file('drafts'))
  chmodSync(file('drafts'), 0o777)
  chmodSync(path, 0o666)
  chmodSync(file('locked'), 0o555)
  const before = snapshotOf(path)
  // Permissions do not bind root, so once SQLite is loaded the process becomes an ordinary user.
  const outcomes = elsewhere(`
    new Session(path, 'read').close()
    if (process.getuid() === 0) process.setuid(65534)
    await attempt(() => new Session(path))
    await attempt(() => Session.openOrCreate(other))
    await attempt(() => replaceFile(other, 'text'))
    await attempt(() => new Session(path, 'read').saveAs(other))
    await attempt(() => new Session(path, 'read').run(1))
    await attempt(async () => (await Session.openOrCopy(path, third)).deleteRun(1))`)(
    path,
    file('locked/new.sewall'),
    file('drafts/copy.sewall'),
  )
  chmodSync(file('locked'), 0o755)

  expect(outcomes).toEqual([
    ...Array(4).fill(expect.stringMatching(/^InputError: .* is read-only/)),
    'done',
    'done',
  ])
  expect(snapshotOf(path)).toEqual(before)
})

test('a session that is open cannot be opened again for writing, under any name, but can be read', async () => {
  const path = file('twice.sewall')
  await recordRun(path, fires)
  symlinkSync(path, file('symbolic.sewall'))
  linkSync(path, file('hard.sewall'))
  const session = new Session(path)
  session.saveWorkspace(session.workspace())
  for (const name of ['twice', 'symbolic', 'hard'])
    expect(() => new Session(file(`${name}.sewall`))).toThrow('is open in another Sewall window')
  await readRun(path)

  const visit = elsewhere(`
    await attempt(() => new Session(path).close())
    await attempt(() => Session.openOrCreate(other).saveAs(path))
    await attempt(() => new Session(path, 'read').run(1))`)
  const refusal = expect.stringMatching(/^InputError: "twice.sewall" is open in another/)
  expect(visit(path, file('visitor.sewall'))).toEqual([refusal, refusal, 'done'])
  session.close()
  expect(visit(path, file('visitor.sewall'))[0]).toBe('done')
})

test('a session whose file was moved away says so, and Save As still keeps all of it', async () => {
  const run = await recordRun(file('here.sewall'), fires)
  const session = new Session(file('here.sewall'))
  renameSync(file('here.sewall'), file('there.sewall'))
  const workspace = session.workspace()
  workspace.view.page = 'lab'
  expect(() => session.saveWorkspace(workspace)).toThrow('moved or deleted')
  await session.saveAs(file('rescued.sewall'))
  session.saveWorkspace(workspace)
  session.close()
  expect(await readRun(file('rescued.sewall'))).toMatchObject({ run, workspace })
})

test('an export replaces neither a session nor a folder', async () => {
  const path = file('precious.sewall')
  await recordRun(path, fires)
  const before = snapshotOf(path)
  await expect(replaceFile(path, 'text')).rejects.toThrow('is a Sewall session')
  await expect(replaceFile(file('.'), 'text')).rejects.toThrow('is a folder')
  expect(snapshotOf(path)).toEqual(before)
})

test('an export onto an existing file replaces it whole, through a link and with its permissions', async () => {
  const path = file('private.csv', 'a much longer, earlier table')
  chmodSync(path, 0o600)
  symlinkSync(path, file('link.csv'))
  await replaceFile(file('link.csv'), 'new')
  expect(readFileSync(path, 'utf8')).toBe('new')
  expect(statSync(path).mode & 0o777).toBe(0o600)
})
