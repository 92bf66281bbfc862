import { expect, test } from 'vitest'
import { evaluateFormula } from '#shared/data/columns/formula.ts'
import { parseModel } from '#shared/present/formats/model-file.ts'
import { parseKnowledge } from '#shared/knowledge/file.ts'

const nested = (open: string, close: string, depth = 10_000) => `${open.repeat(depth)}1${close.repeat(depth)}`
const formula = (text: string) => evaluateFormula(text, 1, () => undefined)

test.each<[string, () => unknown, string]>([
  ['lists in knowledge', () => parseKnowledge(`{"tiers":${nested('[', ']')}}`), '32 levels of nesting'],
  ['records in knowledge', () => parseKnowledge(nested('{"a":', '}')), '32 levels of nesting'],
  ['lists in a model', () => parseModel(nested('[', '')), '32 levels of nesting'],
  ['records in a model', () => parseModel(`{"arcs":${nested('{"a":', '}')}}`), '32 levels of nesting'],
  ["DAGitty's braces", () => parseModel(`dag ${nested('{', '}')}`), '20 levels of braces'],
  ["lavaan's brackets", () => parseModel(`y ~ ${nested('(', ')')}*x`), 'cannot fit'],
  ['brackets in a formula', () => formula(nested('(', ')')), 'at most 1000 characters'],
])('deep %s are refused', (_, parse, message) => {
  expect(parse).toThrow(
    expect.objectContaining({ name: 'InputError', message: expect.stringContaining(message) }),
  )
})

test('brackets within a string are no nesting', () => {
  const variable = `\\"${'['.repeat(40)}`
  expect(parseKnowledge(JSON.stringify({ outcomes: [variable] }))).toMatchObject([{ variable }])
})

test('the deepest formulas that fit in their length are computed', () => {
  expect(formula(nested('(', ')', 499)).values[0]).toBe(1)
  expect(formula(nested('-', '', 999)).values[0]).toBe(-1)
})
