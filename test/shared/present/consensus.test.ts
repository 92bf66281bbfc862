import { describe, expect, test } from 'vitest'
import { consensusOf, shareText } from '#shared/present/compare/consensus.ts'
import { changeCounts, overlayOf } from '#shared/present/compare/figures.ts'
import { nextTestText, whatToTestNext } from '#shared/present/compare/next-test.ts'
import { figureOf } from '#shared/present/diagram/model-figure.ts'
import type { Knowledge } from '#shared/knowledge/knowledge.ts'
import { randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { compared, simulated } from '../../support/compared.ts'
import { preparedOf } from '../../support/fits.ts'

const { names, columns } = simulated(
  { a: {}, b: { a: 0.6 }, c: { b: -0.5 }, d: { c: 0.7, a: 0.4 }, e: {} },
  300,
)
const data = preparedOf(names, columns)
const inOrder: Knowledge = [
  { kind: 'tiers', tiers: names.map((name) => ({ variables: [name], forbidWithin: false })) },
]
const weighed = (text: string, weight: number, knowledge: Knowledge = []) => ({
  ...compared(text, data, knowledge),
  weight,
})

test('the overlay names what was added, removed, reversed and changed', () => {
  const [first, second] = ['a>b b>c c>d a>e', 'b>a b>c c>d a>d'].map((text) =>
    figureOf({ ...compared(text, data), drawn: true }),
  )
  expect(changeCounts(first, second)).toEqual({ added: 1, removed: 1, reversed: 1, changed: 1 })
  const labels = overlayOf(first, second).arcs.map(
    ({ from, to, tone, label }) => `${from}${to} ${tone} ${label.replace(/[+−]?\d\.\d+/g, '#')}`,
  )
  expect(labels).toEqual([
    'ba changed reversed #',
    'bc unchanged #',
    'cd changed # to #',
    'ae removed removed #',
    'ad added added #',
  ])
})

test('an undecided arc that is stored the other way round is not reversed', () => {
  const [first, second] = ['a>b', 'b>a'].map((text) => figureOf(compared(text, data)))
  expect(changeCounts(first, second)).toEqual({ added: 0, removed: 0, reversed: 0, changed: 0 })
})

test('the consensus gives a direction only where all agree, and marks what some lack', () => {
  const backwards: Knowledge = [
    { kind: 'forbidden', from: 'b', to: 'c', arc: 'cause' },
    { kind: 'forbidden', from: 'b', to: 'a', arc: 'cause' },
  ]
  const { arcs, figure } = consensusOf([
    weighed('a>b b>c c>d', 0.75, inOrder),
    weighed('a>b c>b', 0.25, backwards),
  ])
  expect(arcs).toMatchObject([
    { from: 'a', to: 'b', support: 1, decided: true, unanimous: true },
    { from: 'b', to: 'c', support: 1, decided: false, unanimous: true },
    { from: 'c', to: 'd', support: 0.75, decided: true, unanimous: false },
  ])
  expect(figure.arcs.map(({ label, head, faint }) => [label.replace(/\d\.\d\d/, '#'), head, faint])).toEqual([
    ['+#', 'solid', false],
    ['−#', 'none', false],
    ['+# in 75%?', 'solid', true],
  ])
  expect(figure.arcs[2].value).toBeCloseTo(compared('c>d', data).fit.arcs[0].strength, 10)
  expect(shareText({ ...arcs[2], support: 0.999 })).toBe('>99%')
})

describe('what to test next', () => {
  test('the middle of an undecided chain settles the most', () => {
    const next = whatToTestNext([weighed('a>b b>c c>d d>e', 1)])
    expect(next.experiments.map(({ variable }) => variable)).toEqual(['c', 'b', 'd', 'a', 'e'])
    expect(nextTestText(next)).toBe(
      'Set c at random in a new experiment. That would settle 2 of the 4 open questions, and perhaps 2 more.',
    )
  })

  test('setting the cause settles a disputed arc, and setting its effect or a set variable does not', () => {
    const knowledge: Knowledge = [...inOrder, { kind: 'exogenous', variable: 'a' }]
    const next = whatToTestNext([
      weighed('a>b b>c', 0.6, knowledge),
      weighed('a>b b>c b>d a>e', 0.4, knowledge),
    ])
    expect(next.experiments).toMatchObject([
      { variable: 'b', settles: [{ from: 'b', to: 'd', doubt: 'existence' }] },
    ])
    expect(next.remaining).toEqual([{ from: 'a', to: 'e', doubt: 'existence' }])
  })

  test('nothing is asked for where nothing is open', () => {
    const knowledge: Knowledge = [{ kind: 'exogenous', variable: 'a' }]
    expect(nextTestText(whatToTestNext([weighed('a>b b>c', 1, knowledge)]))).toMatch(
      /no experiment is called for/,
    )
  })

  test('the directions that it promises are those that listing every equivalent model gives', () => {
    let promised = 0
    for (let seed = 0; seed < 25; seed++) {
      const { names, columns, truth } = randomProblem(6, 2, 40, seed)
      const arcs = truth.arcs.map(({ from, to }) => [from, to])
      const turn = (mask: number) => arcs.map((arc, at) => ((mask >> at) & 1 ? arc.toReversed() : arc))
      const linked = (a: string, b: string) => arcs.some((arc) => arc.includes(a) && arc.includes(b))
      const colliders = (dag: string[][]) =>
        dag
          .flatMap(([a, y]) =>
            dag.filter(([b, z]) => y === z && a < b && !linked(a, b)).map(([b]) => a + y + b),
          )
          .sort()
          .join()
      const acyclic = (dag: string[][]): boolean => {
        const rest = dag.filter(([from]) => dag.some(([, to]) => to === from))
        return dag.length === 0 || (rest.length < dag.length && acyclic(rest))
      }
      const members = Array.from({ length: 2 ** arcs.length }, (_, mask) => turn(mask)).filter(
        (dag) => colliders(dag) === colliders(arcs) && acyclic(dag),
      )
      const agreed = (group: string[][][], at: number) => group.every((dag) => dag[at][0] === group[0][at][0])
      const model = {
        ...compared(arcs.map((arc) => arc.join('>')).join(' '), preparedOf(names, columns)),
        weight: 1,
      }
      const { experiments } = whatToTestNext([model])
      for (const variable of names) {
        const result = (dag: string[][]) => dag.filter(([from]) => from === variable).join()
        const groups = members.map((dag) => members.filter((other) => result(other) === result(dag)))
        const sure = arcs.filter(
          (_, at) => !agreed(members, at) && groups.every((group) => agreed(group, at)),
        )
        const settles = experiments.find((each) => each.variable === variable)?.settles ?? []
        expect(
          settles.filter(({ doubt }) => doubt === 'direction').map(({ from, to }) => [from, to]),
          `seed ${seed}, ${variable}`,
        ).toEqual(sure)
        promised += sure.length
      }
    }
    expect(promised).toBeGreaterThan(50)
  })
})
