import { expect, test, vi } from 'vitest'
import { leastBetween, minimize } from '#shared/numeric/minimize.ts'
import { randomSource } from '#shared/numeric/random.ts'

test.each<[string, (away: number) => number, number]>([
  ['a parabola', (away) => away ** 2, 8],
  ['a lopsided dip', (away) => Math.exp(away) - away, 20],
  ['a flat dip', (away) => away ** 4, 50],
  ['a kink', Math.abs, 50],
  ['a dip beside a wall', (away) => (away > 6 ? Infinity : away ** 2), 20],
])('the least of %s is found wherever it lies, at an end too', (_, shape, mostTries) => {
  const { uniform } = randomSource(1)
  for (let trial = 0; trial < 200; trial++) {
    const dip = 14 * uniform() - 2
    const cost = vi.fn((x: number) => shape(x - dip))
    const { at } = leastBetween(cost, 0, 10, 1e-4)
    expect(Math.abs(at - Math.max(0, Math.min(10, dip)))).toBeLessThan(1e-4)
    expect(cost.mock.calls.length).toBeLessThanOrEqual(dip > 0.5 && dip < 9.5 ? mostTries : 50)
  }
})

test('a grid finds the deepest of several dips', () => {
  expect(minimize((x) => Math.cos(3 * x) + (x - Math.PI) ** 2 / 10, -5, 10, 0.5)).toBeCloseTo(Math.PI, 5)
})
