import fc from 'fast-check'
import { expect, test } from 'vitest'
import { plainTerm } from '#shared/data/columns/moments.ts'
import type { Term } from '#shared/data/prepared.ts'
import { InputError } from '#shared/errors.ts'
import { blankModel, withArc, withoutArc, withoutVariable } from '#shared/graph/edit.ts'
import { causalOrder, toGraph } from '#shared/graph/graph.ts'
import { type Model, pairKey } from '#shared/graph/model.ts'
import { modelOf } from '../../support/models.ts'

const terms: Term[] = [
  ...['a', 'b', 'm', 'y'].map(plainTerm),
  { name: 'a²', kind: 'square', of: ['a'], needs: ['a'] },
  { name: 'a×b', kind: 'product', of: ['a', 'b'], needs: ['a', 'b'] },
  { name: 'p=1', kind: 'indicator', of: ['p'], needs: ['p=2'] },
  { name: 'p=2', kind: 'indicator', of: ['p'], needs: ['p=1'] },
]
const arc = (text: string) => modelOf(text).arcs[0]
const causes = ({ arcs }: Model) =>
  arcs.flatMap(({ from, to, kind }) => (kind === 'cause' ? `${from}>${to}` : [])).sort()
const built = (...arcs: string[]) =>
  arcs.reduce((model, text) => withArc(model, arc(text), terms), blankModel(terms))

test('a new arc takes the place of the pair’s old one, which reverses or retypes it', () => {
  expect(withArc(modelOf('a>b b>c'), arc('b>a'), [])).toEqual(modelOf('b>c b>a'))
  expect(withArc(modelOf('a>b b>c'), arc('a~b'), [])).toEqual(modelOf('b>c a~b'))
  expect(withArc(modelOf('a>b'), arc('b>c'), [])).toEqual(modelOf('a>b b>c'))
})

test('a cycle is refused, and the path that closes it is named', () => {
  expect(() => withArc(modelOf('a>b b>c a>c'), arc('c>a'), [])).toThrow(
    'c → a would make a cycle, since a → b → c.',
  )
  expect(() => withArc(modelOf('a>b'), arc('a>a'), [])).toThrow(InputError)
})

test('a variable comes and goes with all its terms, and a product with its two variables', () => {
  expect(causes(built('p>y', 'a>y'))).toEqual(['a>y', 'a²>y', 'p=1>y', 'p=2>y'])
  const both = built('a>y', 'b>y')
  expect(causes(both)).toEqual(['a>y', 'a²>y', 'a×b>y', 'b>y'])
  expect(causes(withoutArc(both, arc('b>y'), terms))).toEqual(['a>y', 'a²>y'])
  expect(withoutVariable(both, 'a', terms).variables).toEqual(['b', 'm', 'y', 'p=1', 'p=2'])
  expect(() => built('m>p')).toThrow(/p is a category/)
  expect(() => built('m>a')).toThrow(/can only be a cause/)
})

test('any run of edits leaves a valid model', () => {
  const name = fc.constantFrom('a', 'b', 'm', 'y', 'p')
  const step = fc.record({
    from: name,
    to: name,
    kind: fc.constantFrom('cause', 'correlation', 'none', 'drop'),
  })
  const valid = fc.property(fc.array(step, { maxLength: 25 }), (steps) => {
    let model = blankModel(terms)
    for (const { from, to, kind } of steps)
      try {
        model =
          kind === 'none'
            ? withoutArc(model, { from, to }, terms)
            : kind === 'drop'
              ? withoutVariable(model, from, terms)
              : withArc(model, { from, to, kind }, terms)
      } catch (error) {
        if (!(error instanceof InputError)) throw error
      }
    expect(causalOrder(toGraph(model))).toBeDefined()
    expect(new Set(model.arcs.map(({ from, to }) => pairKey(from, to))).size).toBe(model.arcs.length)
    const present = causes(model)
    const needed = terms.flatMap(({ name, needs }) =>
      present.flatMap((cause) =>
        cause.startsWith(`${name}>`) ? needs.map((need) => cause.replace(name, need)) : [],
      ),
    )
    expect(present).toEqual(expect.arrayContaining(needed))
  })
  fc.assert(valid, { seed: 1, numRuns: 200 })
})
