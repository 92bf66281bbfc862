import { execFileSync } from 'node:child_process'
import { expect, it } from 'vitest'
import { fitModel } from '#shared/fit/fit.ts'
import type { FitIndices } from '#shared/fit/result.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { scratchFiles } from '../support/cli.ts'
import { expectNear, fixture, preparedOf, randomMixedModel } from '../support/fits.ts'

const file = scratchFiles()

const SCRIPT = `
  args <- commandArgs(TRUE)
  source(args[1])
  given <- jsonlite::fromJSON(args[2], simplifyDataFrame = FALSE)
  write_cases(lapply(given, function(case) lavaan_case("", case$arcs, data = as.data.frame(case$columns))), args[3])`

it('random models with correlated residuals match lavaan, on complete and incomplete rows', () => {
  const cases = Array.from({ length: 16 }, (_, seed) => {
    const { model, data } = randomMixedModel(6, 100 + seed, 200)
    const random = randomSource(seed)
    const columns = data.rows.columns.map((column, at) =>
      column.map((value) =>
        seed % 2 && at > 0 && random.uniform() < 0.15 ? NaN : value * (1 + at / 2) + at,
      ),
    )
    return { model, columns }
  })
  const given = cases.map(({ model, columns }) => ({
    arcs: model.arcs.map(({ from, to, kind }) => `${from}${kind === 'cause' ? '>' : '~'}${to}`).join(' '),
    columns: Object.fromEntries(model.variables.map((name, at) => [name, [...columns[at]]])),
  }))
  const script = file('fit.R', `${SCRIPT}\nwriteLines(readLines(args[3]))`)
  const output = execFileSync('Rscript', [
    script,
    fixture('lavaan-case.R'),
    file('given.json', JSON.stringify(given)),
    file('fitted.json'),
  ])
  const expected = JSON.parse(String(output))
  expect(expected).toHaveLength(cases.length)
  cases.forEach(({ model, columns }, index) => {
    const fit = fitModel(model, preparedOf(model.variables, columns))
    for (const [at, arc] of expected[index].arcs.entries()) {
      expectNear(fit.coefficients[at].estimate, arc.estimate, 1e-4, 'estimate')
      expectNear(fit.coefficients[at].standardized, arc.standardized, 1e-4, 'standardised')
      expectNear(fit.coefficients[at].se, arc.se, 1e-3, 'standard error', 0)
    }
    for (const [name, value] of Object.entries<number | null>(expected[index].fit))
      expectNear(fit.indices[name as keyof FitIndices], value, 1e-4, `${name} of case ${index}`)
  })
})
