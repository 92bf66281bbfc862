import { describe, expect, it } from 'vitest'
import { impliedSd } from '#shared/fit/classic/estimation.ts'
import { estimateModel } from '#shared/fit/estimation.ts'
import { effectRoutes } from '#shared/fit/routes.ts'
import { pathText, wrightPaths } from '#shared/fit/wright.ts'
import { causalOrder, toGraph } from '#shared/graph/graph.ts'
import type { Arc, Model } from '#shared/graph/model.ts'
import { legalPaths } from '#shared/graph/paths.ts'
import { randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { preparedOf, randomMixedModel } from '../../support/fits.ts'
import { modelOf } from '../../support/models.ts'

/** The paper's two rules, to the letter: no variable twice, and once an arrowhead is entered, none is left. */
function pathsByTheRules(
  { arcs }: Model,
  variables: string[],
  goal: string,
  taken: Arc[] = [],
  entered = false,
): string[] {
  const here = variables.at(-1)!
  if (here === goal) return [pathText({ variables, arcs: taken })]
  return arcs.flatMap((arc) => {
    const next = arc.from === here ? arc.to : arc.to === here ? arc.from : undefined
    const headAt = (end: string) => arc.kind === 'correlation' || arc.to === end
    if (next === undefined || variables.includes(next) || (entered && headAt(here))) return []
    return pathsByTheRules(
      { variables, arcs },
      [...variables, next],
      goal,
      [...taken, arc],
      entered || headAt(next),
    )
  })
}

describe('Wright’s paths', () => {
  it('are those that the two rules allow, strongest first, and sum to the implied correlation', () => {
    let seen = 0
    for (let seed = 0; seed < 25; seed++) {
      const { model, data } = randomMixedModel(6, seed)
      const estimation = estimateModel(model, data)
      const classic = estimation.classic!
      for (let i = 0; i < 6; i++)
        for (let j = 0; j < i; j++) {
          const { from, to, paths, sums, remainder } = wrightPaths(
            estimation,
            model.variables[i],
            model.variables[j],
            Infinity,
          )
          expect(paths.map(pathText).sort()).toEqual(pathsByTheRules(model, [from], to).sort())
          const implied =
            classic.normal.covariance[i * 6 + j] / (impliedSd(classic, i) * impliedSd(classic, j))
          expect(paths.reduce((sum, { product }) => sum + product, 0)).toBeCloseTo(implied, 10)
          for (const [kind, sum] of Object.entries(sums))
            expect(
              paths.reduce((rest, path) => rest - (path.kind === kind ? path.product : 0), sum),
            ).toBeCloseTo(0, 10)
          const sizes = paths.map(({ product }) => Math.abs(product))
          expect(sizes).toEqual(sizes.toSorted((a, b) => b - a))
          expect(remainder).toEqual({ count: 0, direct: 0, indirect: 0, nonCausal: 0 })
          seen += paths.length
        }
    }
    expect(seen).toBeGreaterThan(500)
  })

  it('give section 4’s three paths from FirstPlan to FinishTime, which sum to −0.197', () => {
    const model = modelOf('first>plans plans>finish first>fireline fireline>finish plans>fireline')
    const weights = [-0.432, 0.287, 0.219, 0.506, 0.843]
    const graph = toGraph(model)
    const weightOf = ({ from, to }: { from: number; to: number }) =>
      weights[
        model.arcs.findIndex((arc) => arc.from === model.variables[from] && arc.to === model.variables[to])
      ]
    const [first, finish] = ['first', 'finish'].map((name) => model.variables.indexOf(name))
    const { strongest, sum } = legalPaths({ graph, order: causalOrder(graph)!, weightOf }, first, finish, 10)
    expect(strongest.map(({ product }) => product.toFixed(3))).toEqual(['-0.184', '-0.124', '0.111'])
    expect(sum.toFixed(3)).toBe('-0.197')
  })

  it('list the strongest of astronomically many, with the exact remainder', () => {
    const { names, columns } = randomProblem(40, 6, 200, 1)
    const complete = modelOf(
      names.flatMap((to, at) => names.slice(0, at).map((from) => `${from}>${to}`)).join(' '),
      names,
    )
    const estimation = estimateModel(complete, preparedOf(names, columns))
    const { paths, remainder, actual } = wrightPaths(estimation, names[39], names[20])
    expect(paths).toHaveLength(20)
    expect(remainder.count).toBeGreaterThan(1e12)
    const rest = remainder.direct + remainder.indirect + remainder.nonCausal
    expect(paths.reduce((sum, { product }) => sum + product, rest)).toBeCloseTo(actual, 10)
    const effect = effectRoutes(estimation, names[39], names[20])
    expect(effect).toMatchObject({ from: names[20], remainder: { count: 2 ** 18 - 20 } })
    const routed = [...effect.routes, effect.remainder!].reduce((sum, { raw }) => sum + raw.estimate, 0)
    expect(routed).toBeCloseTo(effect.total.raw.estimate, 10)
  })
})

describe('effects by route', () => {
  it('keep each of two causes’ effects on two outcomes under its own label, with Sobel’s error', () => {
    const { names, columns } = randomProblem(5, 4, 300, 2)
    const model = modelOf('X0>X2 X1>X2 X2>X3 X2>X4', names)
    const estimation = estimateModel(model, preparedOf(names, columns))
    const slope = (from: string, to: string) => effectRoutes(estimation, from, to).direct.raw
    for (const from of ['X0', 'X1'])
      for (const to of ['X3', 'X4']) {
        const [a, b] = [slope(from, 'X2'), slope('X2', to)]
        const [route] = effectRoutes(estimation, from, to).routes
        expect(route.variables).toEqual([from, 'X2', to])
        expect(route.raw.estimate).toBeCloseTo(a.estimate * b.estimate, 12)
        expect(route.raw.se).toBeCloseTo(Math.hypot(a.estimate * b.se!, b.estimate * a.se!), 12)
      }
  })
})
