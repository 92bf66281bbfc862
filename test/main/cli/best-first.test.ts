import { expect, it } from 'vitest'
import { randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { scratchFiles, sewall, sewallJson } from '../../support/cli.ts'

const { names, columns } = randomProblem(4, 3, 200, 1)
const rows = Array.from(columns[0], (_, row) => columns.map((column) => column[row]))
const command = ['search', scratchFiles()('runs.csv', [names, ...rows].join('\n')), '--outcome', 'X0']

it('takes a preset, weights and a stopping rule', () => {
  const flags = '--method best-first --preset flat --weight arcs=100 --weight prior=-1 --max-models 9'
  const { search, models } = sewallJson(...command, ...flags.split(' '))
  expect(search.explored).toBe(9)
  expect(models[0].arcs).toEqual([])
})

it.each([
  ['--method best-first --weight speed=1', 'NAME=NUMBER'],
  ['--preset flat', '--method best-first'],
])('refuses %s', (flags, cure) => {
  const { status, stderr } = sewall(...command, ...flags.split(' '))
  expect(status).toBe(2)
  expect(stderr).toContain(cure)
})
