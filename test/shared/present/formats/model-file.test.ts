import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { summaryOf } from '#shared/data/columns/moments.ts'
import { InputError } from '#shared/errors.ts'
import { writeDagitty } from '#shared/present/formats/dagitty.ts'
import { writeDot } from '#shared/present/formats/dot.ts'
import { writeLavaan } from '#shared/present/formats/lavaan.ts'
import { parseModel, writeModelJson } from '#shared/present/formats/model-file.ts'
import { writeTetrad } from '#shared/present/formats/tetrad.ts'
import { assess } from '#shared/analysis/assessment.ts'
import type { Subject } from '#shared/analysis/fitted-model.ts'
import { prepareFor } from '#shared/analysis/given-model.ts'
import { subjectOf } from '#shared/analysis/subject.ts'
import { defaultSettings } from '#shared/data/columns/settings.ts'
import type { Prepared } from '#shared/data/prepared.ts'
import type { StatedModel } from '#shared/equations/equation.ts'
import { fitOptionsSchema } from '#shared/fit/result.ts'
import { causalOrder, toGraph } from '#shared/graph/graph.ts'
import type { Arc, Model } from '#shared/graph/model.ts'
import { AWKWARD_NAMES } from '../../../support/awkward.ts'
import { modelOf } from '../../../support/models.ts'
import { tableOf } from '../../../support/tables.ts'

/** As `modelOf` reads them, with each correlation in one order. */
function wordsOf({ arcs }: Model): string[] {
  return arcs
    .map(({ from, to, kind }) => (kind === 'cause' ? `${from}>${to}` : [from, to].sort().join('~')))
    .sort()
}

/** Uncorrelated variables, each of which is said to be computed. */
function dataOf(names: string[]): Prepared {
  const covariance = Float64Array.from({ length: names.length ** 2 }, (_, cell) =>
    Number(cell % (names.length + 1) === 0),
  )
  const summary = summaryOf({ names, n: 50, means: new Float64Array(names.length), covariance })
  return { summary: { ...summary, traits: summary.traits.map((own) => ({ ...own, formula: own.variable })) } }
}

function fitted(model: StatedModel, prepared = dataOf(model.variables)): [Subject, Prepared] {
  const about = {
    name: 'Model',
    settings: defaultSettings(),
    knowledge: [],
    fitOptions: fitOptionsSchema.parse({}),
  }
  return [subjectOf(assess(model, prepared, [], {}), { ...about, data: prepared.summary }), prepared]
}

const WRITERS = Object.entries<(subject: Subject, prepared: Prepared) => string>({
  json: writeModelJson,
  lavaan: (subject, prepared) => writeLavaan(subject, prepared).text,
  dagitty: writeDagitty,
  tetrad: writeTetrad,
})

const TRICKY = [
  'Graph',
  'Nodes:',
  '1.',
  '-->',
  '(a)',
  '%0022',
  "'",
  '# name: a = "b"',
  'sem(',
  'group',
  ' ',
  'NA',
  'x1e',
]

const models = fc
  .uniqueArray(
    fc.oneof(
      fc.constantFrom(...AWKWARD_NAMES, ...TRICKY),
      fc.string({ minLength: 1, maxLength: 4, unit: 'binary' }),
    ),
    {
      minLength: 1,
      maxLength: 6,
    },
  )
  .chain((variables) =>
    fc
      .array(fc.constantFrom('cause', 'correlation', undefined, undefined), { minLength: 36, maxLength: 36 })
      .map((kinds): Model => ({
        variables,
        arcs: variables.flatMap((from, i) =>
          variables.flatMap((to, j): Arc[] =>
            i < j && kinds[6 * i + j] ? [{ from, to, kind: kinds[6 * i + j]! }] : [],
          ),
        ),
      })),
  )

test.each(WRITERS)('%s reads back the same, whatever the names', (_, write) => {
  fc.assert(
    fc.property(models, (model) => {
      const read = parseModel(write(...fitted(model)))
      expect(read.notes).toEqual([])
      expect(read.model.variables.toSorted()).toEqual(model.variables.toSorted())
      expect(wordsOf(read.model)).toEqual(wordsOf(model))
    }),
    { seed: 1, numRuns: 300 },
  )
})

test.each(WRITERS)('%s keeps a written model’s terms, with their formulas', (_, write) => {
  const table = tableOf(30, (row) => ({ x: row % 7, y: Math.sin(row) }))
  const { model, prepared } = prepareFor(modelOf('x>y x^2>y'), table, defaultSettings(), [])
  const text = write(...fitted(model, prepared))
  expect(text).toMatch(/formula.*"x\^2"/)
  expect(wordsOf(parseModel(text).model)).toEqual(['x>y', 'x^2>y', 'x~x^2'])
})

test('a search’s JSON with chosen equations is read over its variables', () => {
  const arcs = [
    { from: 'log(a)', to: 'y', of: ['a'] },
    { from: 'log(a)~1', to: 'y', of: ['a'] },
    { from: 'b*c', to: 'y', of: ['b', 'c'] },
    { from: 'log(a)', to: 'b', kind: 'correlation', of: ['a', 'b'] },
  ]
  const terms = [{ name: 'log(a)', of: ['a'] }]
  const read = parseModel(
    JSON.stringify({ variables: [...'abcy'], terms, linear: false, models: [{ arcs }] }),
  )
  expect([wordsOf(read.model), read.equations]).toEqual([['a>y', 'a~b', 'b>y', 'c>y'], true])
})

test('DOT keeps names as text, and shows an undecided arc without a head', () => {
  const [from, to] = ['a"]; b', 'c\\N &lt;']
  const dot = writeDot(fitted({ variables: [from, to], arcs: [{ from, to, kind: 'cause' }] })[0])
  expect(dot).toContain('"a_]; b" [label="a\\"]; b"]')
  expect(dot).toContain('[label="c\\\\N &amp;lt;')
  expect(dot).toMatch(/"a_\]; b" -> "c_N _lt;" .*style="dashed", dir="none"/)
})

describe('other tools’ files', () => {
  test.each([
    ['m ~ a*x # note\ny ~ b*m +\n  x; y ~~ 0*z\nindirect := a*b', 'm>y x>m x>y'],
    ['y1 + y2 ~ x1 + 0.5?x2', 'x1>y1 x1>y2 x1~x2 x2>y1 x2>y2 y1~y2'],
    ["library(lavaan)\nmodel <- ' y ~ a + b\n a ~~ 0*b '\nfit <- sem(model, data = d)", 'a>y b>y'],
    ['m <- "y ~ x\nz ~ x"\nlavaan(m, d, auto.var = TRUE)', 'x>y x>z'],
    ['```r\ny ~ x\n```\n', 'x>y'],
    ["model <- c('y ~ x + m', # both\n 'm ~ x')\nfit <- sem(model, d)", 'm>y x>m x>y'],
    ['a = "y ~ x"; b <-\n paste(a, "z ~ y", sep = "\\n")\nlavaan::sem(data = d, model = b)', 'x>y y>z'],
    ['sem(paste0(c("y", "z"), " ~ x"), d, auto.cov.y = FALSE, estimator = "ML")', 'x>y x>z'],
    ['old <- "y ~ x"\nnew <- "y ~ z"\nlm(y ~ x, d)\nsem(new, d, group = NULL)', 'z>y'],
    ['m <- "y ~ x # it\'s\n z ~ x"\nlavaan(m, d, auto.var = TRUE, auto.cov.y = T)', 'x>y x>z y~z'],
    ['y ~ x + m\ny ~ 0*x', 'm>y m~x'],
    ['pag { a --@ b [beta=1e-2] c @-- b [beta=-2.5E+1] }', 'a>b b>c'],
    ['y ~ a + a:b', 'a*b>y a>y a~a*b'],
    [
      'dag {\nbb="0,0,1,1"\n"run time" [outcome,pos="0.5,0.2"]\nA -> "run time" [beta=-0.4]\nA <-> B\n}',
      'A>run time A~B',
    ],
    ['dag{a -> {b c} -> d <- e; f}', 'a>b a>c b>d c>d e>d'],
    ['dag { u [latent] u -> a u -> b }', 'a~b'],
    ['pdag { a -> b; b -- c; c -- d }', 'a>b b>c c>d'],
    [
      'Graph Nodes:\r\nA,B;C\r\n\r\nGraph Edges:\r\n1. A <-- B dd nl\r\n2. B <-> C\r\n\r\nGraph Attributes:\r\nBIC: 3',
      'B>A B~C',
    ],
    ['Graph Nodes:\nA;B;C\nGraph Edges:\n1. A o-> B\n2. B --- C', 'A>B B>C'],
    ['{"models": [{"arcs": [{"from": "a", "to": "b", "kind": "cause", "estimate": 1}]}]}', 'a>b'],
  ])('%j', (text, words) => {
    expect(wordsOf(parseModel(text).model).join(' ')).toBe(words)
  })

  test('what an import adds or chooses, it says', () => {
    expect(parseModel('y ~ a + b').notes.join()).toContain('added a ↔ b')
    expect(parseModel('pdag { a -- b }').notes.join()).toContain('1 direction open')
  })

  test.each([
    ['f =~ a + b', 'latent variable (=~)'],
    ['y ~ 0.5*x', 'fixes a parameter at 0.5'],
    ['y ~ a*x1 + a*x2', 'shares the label a'],
    ['y ~ a*x + b*z\na == b', 'constraint (==)'],
    ['y ~ c(a, b)*x', 'modifier "c(a, b)"'],
    ['y ~ x + equal("y~x")*m\nz ~ y', 'equal()'],
    ['y ~ x\nz ~ x\ny ~~ z\nz ~~ 0*y', 'both free and fixed at 0'],
    ["model <- 'y ~ x'\nsem(model, d, group='g')", 'with group = "g"'],
    ['sem("y ~ x", d, c("y"))', 'with ordered = c("y")'],
    ['sem("y ~ x", d,\n  estimator = "WLSMV")', 'estimator = "WLSMV"'],
    ['sem("y ~ a*x", d, constraints = "a > 0")', 'with constraints'],
    ['sem("y ~ x", d, sampling_weights = "w")', 'with sampling.weights'],
    ['growth("y ~ x", d)', 'calls growth()'],
    ['m <- sprintf("y ~ %s", v)\nsem(m, d)', 'computes its model with "sprintf'],
    ['m <- "y ~ x"\nfor (v in vs) m <- paste(m, "+ z")\nsem(m, d)', 'computes its model'],
    ['dag { a -> b b [selected] }', 'b is marked as selected'],
    ['level: 1\ny ~ x', 'starts a block'],
    ['y ~ run-time', '"run-time", which is not a name'],
    ['a ~ b\nb ~ c\nc ~ a\nd ~ c', /cycle: (\w) → \w → \w → \1\./],
    ['y ~ x\ny ~~ x', 'only one arc'],
    ['y ~ y', 'from y to itself'],
    ['dag { a -> b-c }', 'in double quotes'],
    ['dag { a -> b', 'should have a name or a }'],
    ['pdag { a -- b -- c -- d -- a }', 'Direct them yourself'],
    ['digraph { a -> b }', 'only writes'],
    ['Graph Nodes:\nA;B\nGraph Edges:\n1. A --> C', 'Line 4 names C'],
    ['{"arcs": [{"from": "a"}]}', 'At arcs.0.to'],
    ['{"arcs": ', 'not valid JSON'],
    ['', 'names no variables'],
    [`dag ${'{'.repeat(10_000)}`, 'levels of braces'],
  ])('%# is refused by name', (text, message) => {
    expect(() => parseModel(text)).toThrow(message)
  })

  test('a small file that stands for millions of arcs is refused', () => {
    const names = (prefix: string) => Array.from({ length: 2000 }, (_, index) => prefix + index)
    expect(() => parseModel(`dag { {${names('a').join(' ')}} -> {${names('b').join(' ')}} }`)).toThrow(
      'at most 200,000 arcs',
    )
  })
})

test('any damage to a file gives a valid model or a clear error', () => {
  const model = modelOf('a>b b>c a~d c>e d>e')
  const pieces = fc.constantFrom(
    ...'{}[]"\'\\~*+-=<>:;,#!?@()\n 0ab',
    '',
    '---',
    '--',
    '~~',
    'o-o',
    'latent',
    '__proto__',
  )
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), pieces), { minLength: 1, maxLength: 4 })
  const texts = [...WRITERS.map(([, write]) => write(...fitted(model))), 'b ~ p*a\nc + e ~ b + 0*d\na ~~ d']
  fc.assert(
    fc.property(fc.constantFrom(...texts), edits, (text, changes) => {
      const damaged = changes.reduce((current, [place, length, piece]) => {
        const at = place % (Math.min(current.length, 300) + 1)
        return current.slice(0, at) + piece + current.slice(at + length)
      }, text)
      try {
        return causalOrder(toGraph(parseModel(damaged).model)) !== undefined
      } catch (error) {
        return error instanceof InputError
      }
    }),
    { seed: 1, numRuns: 4000 },
  )
})
