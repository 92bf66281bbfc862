import fc from 'fast-check'
import { expect, test } from 'vitest'
import { InputError } from '#shared/errors.ts'
import { blankModel, withArc, withoutArc, withoutVariable } from '#shared/graph/edit.ts'
import { causalOrder, toGraph } from '#shared/graph/graph.ts'
import { pairKey } from '#shared/graph/model.ts'
import { modelOf } from '../../support/models.ts'

const arc = (text: string) => modelOf(text).arcs[0]

test('a new arc takes the place of the pair’s old one, which reverses or retypes it', () => {
  expect(withArc(modelOf('a>b b>c'), arc('b>a'))).toEqual(modelOf('b>c b>a'))
  expect(withArc(modelOf('a>b b>c'), arc('a~b'))).toEqual(modelOf('b>c a~b'))
  expect(withArc(modelOf('a>b'), arc('b>c'))).toEqual(modelOf('a>b b>c'))
})

test('a cycle is refused, and the path that closes it is named', () => {
  expect(() => withArc(modelOf('a>b b>c a>c'), arc('c>a'))).toThrow(
    'c → a would make a cycle, since a → b → c.',
  )
  expect(() => withArc(modelOf('a>b'), arc('a>a'))).toThrow(InputError)
})

test('a variable goes with all its arcs, and the last one stays', () => {
  expect(withoutVariable(modelOf('a>b b>c a~c'), 'b')).toEqual(modelOf('a~c'))
  expect(withoutArc(modelOf('a>b b>c'), arc('b~a'))).toEqual(modelOf('b>c', ['a', 'b', 'c']))
  expect(() => withoutVariable(blankModel(['a']), 'a')).toThrow('at least one variable')
})

test('any run of edits leaves a valid model', () => {
  const names = ['a', 'b', 'm', 'y', 'p']
  const name = fc.constantFrom(...names)
  const step = fc.record({
    from: name,
    to: name,
    kind: fc.constantFrom('cause', 'correlation', 'none', 'drop'),
  })
  const valid = fc.property(fc.array(step, { maxLength: 25 }), (steps) => {
    let model = blankModel(names)
    for (const { from, to, kind } of steps)
      try {
        model =
          kind === 'none'
            ? withoutArc(model, { from, to })
            : kind === 'drop'
              ? withoutVariable(model, from)
              : withArc(model, { from, to, kind })
      } catch (error) {
        if (!(error instanceof InputError)) throw error
      }
    expect(causalOrder(toGraph(model))).toBeDefined()
    expect(new Set(model.arcs.map(({ from, to }) => pairKey(from, to))).size).toBe(model.arcs.length)
    expect(model.variables).toEqual(expect.arrayContaining(model.arcs.flatMap(({ from, to }) => [from, to])))
  })
  fc.assert(valid, { seed: 1, numRuns: 200 })
})
