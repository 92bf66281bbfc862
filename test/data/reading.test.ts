import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { readPaths } from '../support/reading.ts'
import { realData } from '../support/shared.ts'

test.each([
  'airfoil-self-noise.continuous.txt',
  'algerian-forest-fires.mixed.maximum.2.txt',
  'hitters.txt',
  'residential-building.continuous.txt',
  'sachs.2005.continuous.txt',
  'yacht.hydrodynamics.continuous.txt',
])('%s is read cell for cell, without a note', async (name) => {
  const [names, ...rows] = readFileSync(realData(name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split('\t'))
  const valueOf = (cell: string) => (cell === '*' ? null : Number.isNaN(Number(cell)) ? cell : Number(cell))
  const { entries, notes } = await readPaths([realData(name)])
  expect(entries).toEqual(names.map((column, at) => [column, rows.map((row) => valueOf(row[at]))]))
  expect(notes).toBe('')
})

test.each([
  ['cites.cov.txt', 164, 7, 0.55],
  ['dropouts.cov.txt', 159, 8, -0.3737],
])('%s is a matrix', async (name, rows, size, last) => {
  const { source } = await readPaths([realData(name)])
  const covariance = source.kind === 'matrix' ? source.covariance : []
  expect([source.rows, covariance.length, covariance.at(-2)]).toEqual([rows, size ** 2, last])
})
