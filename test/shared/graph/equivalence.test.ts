import { expect, test } from 'vitest'
import { equivalent } from '#shared/equations/equivalent.ts'
import { classKey } from '#shared/graph/equivalence.ts'
import { causalOrder, toArcs, toGraph } from '#shared/graph/graph.ts'
import { reversed } from '#shared/graph/link.ts'
import { classMembers } from '#shared/search/members.ts'
import { type Arc, arcText } from '#shared/graph/model.ts'
import { Orientation } from '#shared/graph/orientation.ts'
import { separated } from '#shared/graph/separation.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { allCauseModels, pattern, separatedInMoralGraph } from '../../support/judge.ts'
import { modelOf } from '../../support/models.ts'

const NAMES = ['a', 'b', 'c', 'd', 'e']
const graphOf = (text: string) => toGraph(modelOf(text, NAMES))
const text = (arcs: Arc[]) => arcs.map(arcText).sort().join()

test('the 29,281 models of five variables fall into the known 8,782 classes, whose members are listed in full', () => {
  const classes = new Map<string, Arc[][]>()
  for (const arcs of allCauseModels(NAMES)) {
    const key = classKey(toGraph({ variables: NAMES, arcs }))
    classes.set(key, [...(classes.get(key) ?? []), arcs])
  }
  expect(classes.size).toBe(8782)
  const wrong = [...classes.values()].filter((members) => {
    const listed = classMembers(toGraph({ variables: NAMES, arcs: members[0] })).members
    const same =
      String(listed.map((member) => text(toArcs(member, NAMES))).sort()) === String(members.map(text).sort())
    return !same || pattern(members[0]) !== pattern(members.at(-1)!)
  })
  expect(wrong).toEqual([])
}, 60_000)

test.for<[string, string, boolean]>([
  ['a~b', 'a>b', true],
  ['a~b a>c b>c', 'c>a c>b a>b', true],
  ['a>b b>c a~c', 'a>b b>c a>c', true],
  ['a>b b~c', 'a>b c>b', true],
  ['a>b b~c', 'a>b b>c', false],
  ['a~b b~c c~d', 'a>b b~c d>c', true],
  // These share their links and unshielded colliders. Only the second holds a and d independent given b and c.
  ['a>b b~c b>d c~d', 'a>b b~c b>d c>d', false],
])('%s and %s: equivalent is %s', ([one, other, expected]) => {
  expect(equivalent(graphOf(one), graphOf(other))).toBe(expected)
})

test('the list of members stops at its cap', () => {
  const parents = Array.from({ length: 8 }, (_, to) => Array.from({ length: to }, (__, from) => from))
  const { members, complete } = classMembers({ parents, correlated: parents.map(() => []) })
  expect([members.length, complete]).toEqual([2000, false])
})

test('separation agrees with the moral graph, with correlation arcs too', () => {
  const random = randomSource(1)
  const answers: boolean[] = []
  for (let seed = 0; seed < 400; seed++) {
    const { variables, arcs: causes } = randomProblem(7, 2, 2, seed).truth
    const arcs = causes.map((arc): Arc => (random.uniform() < 0.3 ? { ...arc, kind: 'correlation' } : arc))
    const given = [2, 3, 4, 5, 6].filter(() => random.uniform() < 0.35)
    answers.push(
      separatedInMoralGraph(
        arcs,
        variables,
        given.map((at) => variables[at]),
      ),
    )
    expect(separated(toGraph({ variables, arcs }), 0, 1, given), text(arcs)).toBe(answers.at(-1))
  }
  expect(new Set(answers).size).toBe(2)
})

test('a complete model of 50 variables is oriented without a cycle', () => {
  const parents = Array.from({ length: 50 }, (_, to) => Array.from({ length: to }, (_, from) => from))
  const orientation = new Orientation({ parents, correlated: parents.map(() => []) })
  const links = orientation.openLinks().map((link, at) => (at % 3 === 0 ? reversed(link) : link))
  expect(links).toHaveLength(1225)
  expect(causalOrder(orientation.member(links))).toHaveLength(50)
})
