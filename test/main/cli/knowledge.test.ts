import { expect, test } from 'vitest'
import { scratchFiles, sewall, sewallJson } from '../../support/cli.ts'

const file = scratchFiles()
const matrix = file('chain.cov.txt', '400\na b c\n1\n0.6 1\n0.36 0.6 1\n')
const beliefs = file(
  'beliefs.json',
  '{"outcomes": ["C"], "independent": [{"between": ["a", "c"], "note": "By design."}]}',
)

test('knowledge is matched to the data, tested and priced', () => {
  const { stdout, status } = sewall('knowledge', beliefs, matrix, '--prices')
  expect(status).toBe(0)
  expect(stdout).toMatch(/^ +3\.0 {2}c is an outcome/m)
  expect(stdout).toMatch(
    /^ +\d+\.\d {2}a and c are independent\.\n +By design\.\n +Refuted: r = \+0\.36, p < 0\.001\./m,
  )
})

test('a search points out a refuted independence, and prices each belief on request', () => {
  const {
    warnings,
    models,
    beliefs: priced,
  } = sewallJson('search', matrix, '--knowledge', beliefs, '--prices')
  expect(warnings).toContainEqual(expect.stringContaining('The data contradict “a and c are independent”'))
  const free = sewallJson('search', matrix, '--outcome', 'c').models[0].score
  expect(priced[1]).toMatchObject({
    price: expect.closeTo(models[0].score - free, 6),
    test: { refuted: true },
  })
})

test('a file is converted, with what Tetrad cannot express on standard error', () => {
  const { stdout, stderr } = sewall('knowledge', beliefs, matrix, '--format', 'tetrad')
  expect(stdout).toMatch(/forbiddirect\n(\/\/.*\n)+c a\nc b\n/)
  expect(stderr).toContain('a and c are independent: left out')
  expect(JSON.parse(sewall('knowledge', file('back.txt', stdout), '--format', 'json').stdout)).toEqual({
    outcomes: ['c'],
  })
})

test('a conflict exits with 2 and names its members, even without data', () => {
  const { status, stderr } = sewall('knowledge', file('cycle.txt', 'requiredirect\na b\nx y\nb a\n'))
  expect(status).toBe(2)
  expect(stderr).toContain('“a directly causes b” and “b directly causes a”')
})

test('a time limit ends the whole command, and says what it cut short', () => {
  const flags = ['--prices', '--diagnose', '--stability', '10000', '--time-limit', '0.001', '--json']
  const log = file('short.csv', 'a,b,c\n1,2,4\n2,1,3\n3,5,9\n4,3,5\n5,7,8\n6,4,9\n')
  const { status, stdout } = sewall('search', log, '--outcome', 'c', ...flags)
  const { search, models, warnings } = JSON.parse(stdout)
  expect([status, search.stopped, search.waited > search.seconds]).toEqual([0, true, true])
  expect(models[0].stability.samples).toBe(0)
  expect(warnings).toContain('Time ran out after 0 of the 10,000 resamples of --stability.')
  expect(models[0].absent).toBeUndefined()
  expect(warnings).toContain('Time ran out before the check of the absent arcs was done.')
  expect(warnings).toContain('Time ran out before every belief was priced.')
})
