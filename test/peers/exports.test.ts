/** Exports are run through the real lavaan and dagitty, and imports compared with what those read. */
import { describe, expect, test } from 'vitest'
import { assess } from '#shared/analysis/assessment.ts'
import { prepareFor } from '#shared/analysis/given-model.ts'
import { subjectOf } from '#shared/analysis/subject.ts'
import type { DataSettings } from '#shared/data/columns/settings.ts'
import type { Table } from '#shared/data/source/source.ts'
import { type Fit, fitOptionsSchema } from '#shared/fit/result.ts'
import { writeDagitty } from '#shared/present/formats/dagitty.ts'
import { writeLavaan } from '#shared/present/formats/lavaan.ts'
import { parseModel } from '#shared/present/formats/model-file.ts'
import { writeScript } from '#shared/present/formats/script.ts'
import { namesIn } from '#shared/aliases.ts'
import { linesOf } from '#shared/present/formats/written.ts'
import { type Arc, type Model, pairKey } from '#shared/graph/model.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { AWKWARD_NAMES } from '../support/awkward.ts'
import { sewall, sewallJson } from '../support/cli.ts'
import { modelOf } from '../support/models.ts'
import { scratchR } from '../support/r.ts'
import { realData } from '../support/shared.ts'
import { settingsOf, tableOf } from '../support/tables.ts'

const { file, inR } = scratchR()

/** A model file's model as `sewall fit` takes it, with its data. */
function fitted(
  given: Model,
  table: Table,
  asked: Partial<DataSettings> = {},
  { robust = false, equations = false } = {},
) {
  const { model, prepared, settings } = prepareFor(given, table, settingsOf(asked), [], { equations })
  const fitOptions = fitOptionsSchema.parse({ robust })
  const about = { name: '', data: prepared.summary, settings, knowledge: [], fitOptions }
  return { subject: subjectOf(assess(model, prepared, [], fitOptions), about), prepared }
}

function expectSameFit(
  script: string,
  { coefficients, indices, method }: Pick<Fit, 'coefficients' | 'indices' | 'method'>,
  { nodeOf = (term: string) => term, errorDigits = 2 } = {},
) {
  const { estimates, measures } = inR(
    `source(${JSON.stringify(file('model.R', script))}, local = TRUE)
    list(estimates = as.data.frame(unclass(estimates)), measures = as.list(unclass(measures)))`,
  )
  const names = namesIn(linesOf(script))
  const keyOf = ({ lhs, rhs }: Record<string, string>) =>
    pairKey(names.get(lhs) ?? lhs, names.get(rhs) ?? rhs)
  for (const { from, to, estimate, se, standardized } of coefficients) {
    const row = estimates.find((other: Record<string, string>) => keyOf(other) === pairKey(nodeOf(from), to))
    expect((row.est - estimate) / se!, `${from}, ${to}`).toBeCloseTo(0, 2)
    expect(row.se / se!).toBeCloseTo(1, errorDigits)
    expect(row['std.all']).toBeCloseTo(standardized, 3)
  }
  for (const name of ['chisq', 'df', 'cfi', 'tli', 'rmsea'] as const)
    expect(measures[method.scaling ? `${name}.scaled` : name], name).toBeCloseTo(indices[name]!, 2)
  for (const name of ['logl', 'aic', 'bic'] as const)
    expect(measures[name], name).toBeCloseTo(indices[name]!, 2)
}

const awkwardModel: Model = {
  variables: AWKWARD_NAMES,
  arcs: [
    ...AWKWARD_NAMES.slice(3, -1).map((to, index): Arc => ({
      from: AWKWARD_NAMES[index],
      to,
      kind: 'cause',
    })),
    { from: AWKWARD_NAMES[0], to: AWKWARD_NAMES[1], kind: 'correlation' },
    { from: AWKWARD_NAMES[12], to: AWKWARD_NAMES[13], kind: 'correlation' },
  ],
}

function awkwardTable(): Table {
  const random = randomSource(1)
  return tableOf(200, () => {
    const values: number[] = []
    for (const index of AWKWARD_NAMES.keys()) values.push(0.6 * (values[index - 3] ?? 0) + random.normal())
    return Object.fromEntries(AWKWARD_NAMES.map((name, index) => [name, values[index]]))
  })
}

describe('lavaan gives the fit of an exported script', { timeout: 120_000 }, () => {
  test('with awkward names, several final outcomes and a variable without arcs', () => {
    const { subject, prepared } = fitted(awkwardModel, awkwardTable())
    expectSameFit(writeLavaan(subject, prepared).text, subject.fit)
  })

  test('with chosen equations that are straight lines on their scales', () => {
    const random = randomSource(3)
    const table = tableOf(2000, () => {
      const [x, plan] = [random.normal(), random.integer(3)]
      const m = 0.7 * x + 0.4 * plan + 0.6 * random.normal()
      return { x, plan: 'ABC'[plan], m: Math.exp(m), y: 0.5 * m + random.normal() }
    })
    const { subject, prepared } = fitted(modelOf('x>m plan>m m>y'), table, {}, { equations: true })
    const { text, lavaan } = writeScript(subject, prepared)
    expect(lavaan).toBe(true)
    expect(text).toContain('# formula: m = "log(m)"')
    // These errors are lm's, which only approach lavaan's.
    expectSameFit(text, subject.fit, { nodeOf: (term) => (term === 'log(m)' ? 'm' : term), errorDigits: 1 })
  })

  test.each<[string, Partial<DataSettings>, number, boolean]>([
    ['with terms and missing values', {}, 1, false],
    ['with robust errors, in extreme units', { missing: 'listwise' }, 1e9, true],
    ['with clustered errors', { unit: { column: 'school' }, missing: 'listwise' }, 1, false],
    ['with clustered errors and missing values', { unit: { column: 'school' } }, 1, false],
  ])('%s', (_, settings, unit, robust) => {
    const random = randomSource(2)
    const schools = Array.from({ length: 30 }, () => random.normal())
    const table = tableOf(300, (row) => {
      const [x, plan] = [1 + 9 * random.uniform(), random.integer(3)]
      const m = Math.log(x) + 0.5 * plan + schools[row % 30] + random.normal()
      const y = 0.5 * m + 0.1 * (x - 5) ** 2 + random.normal()
      return { school: row % 30, x, plan: 'ABC'[plan], m: row % 11 ? unit + m : null, y: y / unit }
    })
    const given = modelOf('log(x)>m plan>m x^2>y m>y')
    const { subject, prepared } = fitted(given, table, settings, { robust })
    expectSameFit(writeLavaan(subject, prepared).text, subject.fit)
  })

  test.each([[['--linear']], [['--linear', '--no-cluster']]])('on the airfoil data %j', (flags) => {
    const session = file(`airfoil${flags.length}.sewall`)
    const data = [
      realData('airfoil-self-noise.continuous.txt'),
      '--knowledge',
      realData('airfoil-self-noise.knowledge.txt'),
    ]
    const [best] = sewallJson(
      'search',
      ...data,
      '--outcome',
      'Pressure',
      '--session',
      session,
      ...flags,
    ).models
    expectSameFit(sewall('export', session, '--format', 'lavaan').stdout, {
      coefficients: best.arcs,
      indices: best.fit,
      method: best.method,
    })
  })
})

const keys = (arcs: Arc[]) =>
  arcs.map(({ from, to, kind }) => (kind === 'cause' ? `${from} > ${to}` : pairKey(from, to))).sort()

test('an import has the arcs that sem() frees', { timeout: 60_000 }, () => {
  const syntaxes = [
    'y ~ a + b + c',
    'y ~ a + b + c\na ~~ b',
    'y ~ a + b + c; a ~~ a',
    'y ~ a + b + c\na ~ 1',
    'm ~ p*x\ny + z ~ m + x # both\nw ~ x\nz ~~ 0*w\nind := p*2',
    'y ~ a +\n  start(0.5)*b\nz ~ 0*a + NA*c\nc ~~ y ! hidden',
  ]
  const tables = inR(`lapply(c(${syntaxes.map((syntax) => JSON.stringify(syntax))}), function(syntax) {
    table <- lavaan::lavaanify(syntax, auto = TRUE, fixed.x = FALSE)
    with(subset(table, free > 0 & op %in% c("~", "~~") & lhs != rhs),
      data.frame(from = rhs, to = lhs, kind = ifelse(op == "~", "cause", "correlation")))
  })`)
  expect(syntaxes.map((syntax) => keys(parseModel(syntax).model.arcs))).toEqual(tables.map(keys))
})

test(
  'dagitty loads an export with awkward names, and what it writes reads back the same',
  { timeout: 60_000 },
  () => {
    const { subject } = fitted(awkwardModel, awkwardTable())
    const terms = subject.written!.terms.map((term) =>
      term.name === 'node' ? { ...term, formula: '"a \\"b" / 2' } : term,
    )
    const text = writeDagitty({
      ...subject,
      written: { ...subject.written!, terms },
      outcomes: ['2nd # 50%'],
    })
    const loaded =
      inR(`text <- paste(readLines(${JSON.stringify(file('model.dagitty', text))}), collapse = "\\n")
    g <- dagitty::dagitty(text)
    list(names = names(g), edges = nrow(dagitty::edges(g)), outcome = dagitty::outcomes(g), text = as.character(g))`)
    expect(loaded.names).toHaveLength(AWKWARD_NAMES.length)
    expect(loaded.names).toEqual(expect.arrayContaining(['run time', 'run-time', '温度', '=1+1']))
    expect(loaded).toMatchObject({ edges: awkwardModel.arcs.length, outcome: '2nd # 50%' })
    // dagitty drops attributes that it does not know, so only the names that needed no change come back.
    const unchanged = (arcs: Arc[]) =>
      arcs.filter(({ from, to }) =>
        [from, to].every((name) => loaded.names.includes(name) && AWKWARD_NAMES.includes(name)),
      )
    const { arcs } = parseModel(loaded.text).model
    expect(arcs).toHaveLength(awkwardModel.arcs.length)
    expect(keys(unchanged(arcs))).toEqual(keys(unchanged(awkwardModel.arcs)))
  },
)
