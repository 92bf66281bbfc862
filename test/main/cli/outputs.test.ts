import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, statSync } from 'node:fs'
import { beforeAll, describe, expect, test } from 'vitest'
import { EXPORT_KINDS } from '#main/cli/export-kinds.ts'
import { readRun } from '#main/session/record.ts'
import { TABLES } from '#shared/present/tables/index.ts'
import { CLI, scratchFiles, sewall } from '../../support/cli.ts'
import { simulatedLog } from '../../support/sessions.ts'

const file = scratchFiles()
const LOG = simulatedLog(5, 100).replace('X3', 'wall time (s)')
const [log, session] = [file('log.csv', LOG), file('study.sewall')]
const read = (path: string) => readFileSync(path, 'utf8')
const refusal = { status: 2, stdout: '', stderr: expect.stringContaining('--force') }

/** Runs a shell line in which `sewall` is the built command. The status is that of the last command to fail. */
function shell(line: string) {
  const script = `set -o pipefail; sewall() { "${process.execPath}" "${CLI}" "$@"; }; ${line}`
  return spawnSync('bash', ['-c', script], { cwd: file('.'), encoding: 'utf8' })
}

beforeAll(() => {
  sewall('search', log, '--outcome', 'X0', '--session', session)
})

describe('standard output', () => {
  test.each(['| head -n 1', '2>&1 | true', '| (sleep 0.1; head -c 1)'])(
    '`%s` costs no file',
    async (pipe) => {
      file('wide.csv', simulatedLog(30, 200))
      const search = 'sewall search wide.csv --json --session piped.sewall --report piped.html'
      expect(shell(`rm -f piped.*; ${search} ${pipe} > /dev/null`).status).toBe(0)
      expect((await readRun(file('piped.sewall'))).run.id).toBe(1)
      expect(read(file('piped.html'))).toContain('</html>')
    },
  )

  test('a long log ends quietly when its reader leaves', () => {
    const { status, stdout, stderr } = shell('sewall simulate --rows 100000 --truth piped.json | head -n 1')
    expect([status, stdout, stderr]).toEqual([0, expect.stringMatching(/^X1,.*Y\n$/), ''])
    expect(existsSync(file('piped.json'))).toBe(true)
  })

  test.each([
    'export study.sewall --format html',
    'export study.sewall',
    'simulate',
    'search log.csv',
    'search --help',
  ])('`sewall %s` says so when its output is cut short', (command) => {
    expect(shell(`ulimit -f 1; sewall ${command} > cut.txt`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('error: The output could not be written'),
    })
    expect(statSync(file('cut.txt')).size).toBe(1024)
  })

  test.runIf(process.platform === 'linux')(
    'a full disk is named, and the run is kept elsewhere',
    async () => {
      expect(shell('sewall search log.csv --session full.sewall > /dev/full')).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('the disk is full'),
      })
      expect((await readRun(file('full.sewall'))).run.id).toBe(1)
    },
  )
})

describe('an output replaces only an earlier one of its kind', () => {
  test('a report', () => {
    const second = file('second.csv', LOG)
    expect(sewall('search', '--report', second, log)).toMatchObject(refusal)
    expect(read(second)).toBe(LOG)
    expect(sewall('search', '--report', second, log, '--force').status).toBe(0)
    expect(sewall('search', '--report', second, log, '--outcome', 'X1').status).toBe(0)
    expect(/outcomes.*X1/.test(read(second))).toBe(true)
    expect(sewall('search', '--report', file('empty.html', ''), log).status).toBe(0)
  })

  test('an export', () => {
    const path = file('third.csv', LOG)
    const table = ['export', session, '--format', 'csv', '-o', path]
    expect(sewall(...table)).toMatchObject(refusal)
    expect(read(path)).toBe(LOG)
    expect(sewall(...table, '--force').status).toBe(0)
    for (const name of Object.keys(TABLES)) expect(sewall(...table, '--table', name).status, name).toBe(0)
    expect(sewall('export', session, '--format', 'svg', '-o', path)).toMatchObject(refusal)
  })

  test('each format knows its own exports, and no file of another format or program', () => {
    const kindsOf = (text: string) =>
      Object.entries(EXPORT_KINDS).flatMap(([format, { recognises }]) => (recognises(text) ? format : []))
    const scripts = ['lavaan', 'r']
    const released = 'Of,On,Direct,Indirect,Indirect SE,Total,Total SE,Standardised\r\na,b,1,0,,1,0.1,0.5\r\n'
    expect(kindsOf(released)).toEqual(['csv'])
    for (const format of Object.keys(EXPORT_KINDS))
      expect(kindsOf(sewall('export', session, '--format', format).stdout)).toEqual(
        scripts.includes(format) ? scripts : [format],
      )
    for (const text of [
      LOG,
      'Measure,Value,Run\n1,2,3\n',
      '{"n":[1,2],"y":[3,4]}',
      'library(lavaan)\nmodel <- "y ~ x"\n',
      'dag {\n"a"\n"b"\n"a" -> "b"\n}\n',
      'Graph Nodes:\nA;B\n\nGraph Edges:\n1. A --> B\n',
      'digraph model {\n  a -> b;\n}\n',
      '<svg xmlns="http://www.w3.org/2000/svg" role="img"></svg>',
      '<!doctype html>\n<html>\n<title>Notes</title>',
      '| a | b |\n| - | - |\n',
      '\\begin{table}\n',
    ])
      expect(kindsOf(text), text).toEqual([])
  })

  test('a simulated log and its truth', () => {
    const outputs = ['--out', file('drawn.csv'), '--truth', file('truth.json')]
    const model = ['--model', file('model.txt', 'y ~ x')]
    for (const flags of [[], ['--variables', '9'], model, [...model, '--seed', '2']])
      expect(sewall('simulate', ...flags, ...outputs).status, flags.join(' ')).toBe(0)

    const real = 'x,y\n1,0.123456789012345\n2,0.234567890123456\n3,0.345678901234567\n'
    expect(
      sewall('simulate', ...model, '--out', file('real.csv', real), '--truth', file('new.json')),
    ).toMatchObject(refusal)
    expect([read(file('real.csv')), existsSync(file('new.json'))]).toEqual([real, false])
    expect(sewall('simulate', '--truth', file('mine.json', '{"arcs": []}'))).toMatchObject(refusal)
    expect(sewall('simulate', '--out', file('fourth.csv', LOG), log)).toMatchObject(refusal)
    expect(sewall('simulate', '--out', file('fourth.csv'), log, '--force').status).toBe(0)
    expect(sewall('simulate', '--out', file('fourth.csv'), log).status).toBe(0)
    const precise = `X1,X2,Y\n${'0.123456789012345,0.234567890123456,0.345678901234567\n'.repeat(5)}`
    expect(sewall('simulate', '--out', file('precise.csv', precise))).toMatchObject(refusal)
  })

  test('--force replaces neither an input nor a session', () => {
    const renamed = file('renamed.html', readFileSync(session))
    for (const path of [log, session, renamed]) {
      const before = readFileSync(path)
      expect(sewall('search', log, '--report', path, '--force')).toMatchObject({ status: 2, stdout: '' })
      expect(readFileSync(path).equals(before)).toBe(true)
    }
  })
})
