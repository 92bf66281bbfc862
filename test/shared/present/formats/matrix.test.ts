import fc from 'fast-check'
import { EigenvalueDecomposition } from 'ml-matrix'
import { describe, expect, test } from 'vitest'
import type { ReadOptions } from '#shared/data/columns/reading.ts'
import { InputError } from '#shared/errors.ts'
import { indefiniteSubset } from '#shared/present/formats/definite.ts'
import { looksLikeMatrix, matrixCells } from '#shared/present/formats/matrix-cells.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { parseMatrix } from '#shared/present/formats/matrix.ts'

const parse = (text: string, options?: ReadOptions) => parseMatrix(matrixCells(text), options).matrix
const smallestEigenvalue = (rows: number[][]) =>
  Math.min(...new EigenvalueDecomposition(rows).realEigenvalues)

const NAMES = ['age', 'pay', 'rank', 'mood']
const CORRELATIONS = [1, 0.3, -0.2, 0.1, 0.3, 1, 0.45, 0.25, -0.2, 0.45, 1, 0.5, 0.1, 0.25, 0.5, 1]
const SD = [2, 10, 0.5, 4]
const TETRAD = '80\nage pay rank mood\n1.0\n.3 1.0\n-.2 .45 1.0\n.1 .25 .5 1.0\n'

const CORRELATION_TEXTS = Object.entries({
  Tetrad: TETRAD,
  'Tetrad with tabs and its first line': `/covariance\n${TETRAD.replaceAll(' ', '\t')}`,
  'decimal commas': TETRAD.replaceAll('.', ','),
  "pandas' corr":
    'n = 80\n,age,pay,rank,mood\nage,1,0.3,-0.2,0.1\npay,0.3,1,0.45,0.25\nrank,-0.2,0.45,1,0.5\nmood,0.1,0.25,0.5,1',
  'full without labels':
    'age;pay;rank;mood\n1;0,3;-0,2;0,1\n0,3;1;0,45;0,25\n-0,2;0,45;1;0,5\n0,1;0,25;0,5;1\nN=80',
  upper:
    'Table 2 (N = 80)\n\tage\tpay\trank\tmood\nage\t1\t.3\t-.2\t.1\npay\t\t1\t.45\t.25\nrank\t\t\t1\t.5\nmood\t\t\t\t1',
  'from a journal':
    'Variable 1 2 3 4\n1. age —\n2. pay .3** —\n3. rank −.2* .45** —\n4. mood .1 .25* .5** —\nNote. N = 80. *p < .05',
  'reliabilities on the diagonal': 'n=80\nage (.9)\npay .3 (.8)\nrank -.2 .45 (.7)\nmood .1 .25 .5 (.85)',
  'no diagonal': 'n=80\n,age,pay,rank\npay,.3,,\nrank,-.2,.45,\nmood,.1,.25,.5',
  'no diagonal, upper': '80\nage pay rank mood\n.3 -.2 .1\n.45 .25\n.5',
})
const COVARIANCE_TEXTS = Object.entries({
  covariances: '80\nage pay rank mood\n4\n6 100\n-.2 2.25 .25\n.8 10 1 16',
  'a row of standard deviations': `${TETRAD}Mean 30 5 1 0\nSD 2 10 .5 4`,
  'columns of means and standard deviations':
    'N = 80\nVariable\tM\tSD\t1\t2\t3\n1. age\t30\t2\n2. pay\t5\t10\t.3\n3. rank\t1\t.5\t-.2\t.45\n4. mood\t0\t4\t.1\t.25\t.5',
})

test.each(CORRELATION_TEXTS)('%s', (_, text) => {
  expect(looksLikeMatrix(matrixCells(text))).toBe(true)
  expect(parse(text)).toEqual({
    kind: 'matrix',
    rows: 80,
    names: NAMES,
    covariance: Float64Array.from(CORRELATIONS),
  })
})

test.each([...COVARIANCE_TEXTS, ['standard deviations given apart', TETRAD]])('%s', (_, text) => {
  expect(looksLikeMatrix(matrixCells(text))).toBe(true)
  const { names, covariance } = parse(text, text === TETRAD ? { sd: SD } : {})
  expect(names).toEqual(NAMES)
  CORRELATIONS.forEach((value, at) =>
    expect(covariance[at]).toBeCloseTo(value * SD[at >> 2] * SD[at % 4], 12),
  )
})

test('tables of runs are not matrices', () => {
  const tables = [
    'a,b\n1,2\n2,1',
    'a,b,c\n.1,.2,.3\n.4,.5,\n.6,.7,.8\n.2,,',
    'x\n5\n6\n7',
    'plan,a\nA,1\nB,2',
    'a,b\nx,\ny,1\nz,2',
  ]
  expect(tables.filter((text) => looksLikeMatrix(matrixCells(text)))).toEqual([])
})

describe('refusals', () => {
  test.each<[string, string, ReadOptions?]>([
    ['without a sample size', TETRAD.slice(3)],
    ['Line 5 has 2 numbers', TETRAD.replace('-.2 ', '')],
    ['3 names and 4 rows', TETRAD.replace('age ', '')],
    ['called "pay"', TETRAD.replace('age', 'pay')],
    ['"b" and "a" have both 0.5 and 0.2', '9\na b\n1 .2\n.5 1'],
    ['variance of "b"', '9\na b\n2\n0 0'],
    ['needs 4 standard deviations', TETRAD, { sd: [1, 2] }],
    ['holds covariances', COVARIANCE_TEXTS[0][1], { sd: SD }],
  ])('%s', (message, text, options) => {
    expect(() => parse(text, options)).toThrow(message)
  })

  test('a matrix that is not positive definite names the variables involved', () => {
    const text = '80\nq a r b c\n1\n0 1\n.1 0 1\n0 .9 0 1\n0 .9 0 -.9 1'
    expect(() => parse(text)).toThrow(/not positive definite.* for "a", "b" and "c"\./)
    expect(() => parse('80\na b c\n1\n.2 1\n1 .2 1')).toThrow(/for "a" and "c"\./)
  })
})

test('the variables named are a minimal set with a negative eigenvalue', () => {
  const entries = fc.array(fc.integer({ min: -70, max: 70 }), { minLength: 36, maxLength: 36 })
  fc.assert(
    fc.property(entries, (values) => {
      const block = (subset: number[]) =>
        subset.map((row) =>
          subset.map((at) => (row === at ? 1 : values[6 * Math.max(row, at) + Math.min(row, at)] / 100.3)),
        )
      const all = [0, 1, 2, 3, 4, 5]
      const named = indefiniteSubset(block(all))
      expect(smallestEigenvalue(block(named ?? all)) < 0).toBe(named !== undefined)
      for (const left of named ?? [])
        expect(smallestEigenvalue(block(named!.filter((at) => at !== left)))).toBeGreaterThan(0)
    }),
    { seed: 1, numRuns: 200 },
  )
})

test('damaged matrices give a sound matrix or a message', () => {
  const texts = [...CORRELATION_TEXTS, ...COVARIANCE_TEXTS].map(([, text]) => text)
  const insert = fc.oneof(
    fc.string({ maxLength: 3 }),
    fc.constantFrom('', '\n', '\t', '"', '1e99', 'SD', 'M', '0', '—', 'n=1'),
  )
  const edits = fc.array(fc.tuple(fc.nat(150), fc.nat(20), insert), { minLength: 1, maxLength: 4 })
  fc.assert(
    fc.property(fc.constantFrom(...texts), edits, (whole, changes) => {
      const text = changes.reduce(
        (old, [at, cut, added]) => old.slice(0, at) + added + old.slice(at + cut),
        whole,
      )
      looksLikeMatrix(matrixCells(text))
      let matrix
      try {
        matrix = parse(text)
      } catch (error) {
        if (error instanceof InputError) return
        throw error
      }
      const { names, covariance } = matrix
      const entry = (row: number, at: number) => covariance[row * names.length + at]
      expect(new Set(names.filter(Boolean)).size ** 2).toBe(covariance.length)
      expect(
        smallestEigenvalue(
          names.map((_, row) =>
            names.map((_, at) => entry(row, at) / Math.sqrt(entry(row, row)) / Math.sqrt(entry(at, at))),
          ),
        ),
      ).toBeGreaterThan(0)
    }),
    { seed: 1, numRuns: 5000 },
  )
})

test.each([
  [['yes', 'no'], 0],
  [['low', 'mid', 'high'], 1],
])('no log of the words %s is taken for a matrix, beside %i columns of numbers', (words, numbers) => {
  const { integer, normal } = randomSource(1)
  const row = () => [
    ...Array.from({ length: 5 }, () => words[integer(words.length)]),
    ...Array.from({ length: numbers }, normal),
  ]
  const header = Array.from({ length: 5 + numbers }, (_, at) => `q${at + 1}`)
  const logs = Array.from({ length: 300 }, () => [header, ...Array.from({ length: 20 }, row)].join('\n'))
  expect(logs.filter((text) => looksLikeMatrix(matrixCells(text)))).toEqual([])
})
