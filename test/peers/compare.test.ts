import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { relationOf } from '#shared/analysis/compare/relation.ts'
import { scratchFiles } from '../support/cli.ts'
import { compared, simulated } from '../support/compared.ts'
import { expectNear, preparedOf } from '../support/fits.ts'

const file = scratchFiles()

const SCRIPT = `
  suppressMessages(library(lavaan))
  given <- jsonlite::fromJSON(commandArgs(TRUE)[1])
  fit <- function(model) do.call(sem, c(list(model, as.data.frame(given$columns), fixed.x = FALSE), given$options))
  result <- lavTestLRT(fit("b ~ a; c ~ b; d ~ c"), fit("b ~ a; c ~ a + b; d ~ b + c"))
  cat(sprintf("%.10g", unlist(result[2, c("Chisq diff", "Df diff", "Pr(>Chisq)")])))`

const { names, columns } = simulated({ a: {}, b: { a: 0.6 }, c: { a: 0.15, b: 0.5 }, d: { c: 0.7 } }, 300)
const skewed = columns.map((column) => column.map((value) => value + 0.2 * value * value))
const gapped = columns.map((column, at) =>
  column.map((value, row) => (at > 0 && (row + at) % 9 === 0 ? NaN : value)),
)
const unit = Int32Array.from({ length: 300 }, (_, row) => row % 50)

test.each([
  ['complete rows', columns, {}],
  ['missing values', gapped, { missing: 'fiml' }],
  ['robust errors', skewed, { estimator: 'MLR' }],
  ['clusters', skewed, { estimator: 'MLR', cluster: 'unit' }],
])('the likelihood-ratio test matches lavaan’s with %s', (_, values, options) => {
  const data = preparedOf(names, values, 'cluster' in options ? unit : undefined)
  const robust = 'estimator' in options
  const [small, large] = ['a>b b>c c>d', 'a>b a>c b>c b>d c>d'].map((text) =>
    compared(text, data, [], { robust }),
  )
  const given = {
    columns: { ...Object.fromEntries(names.map((name, at) => [name, [...values[at]]])), unit: [...unit] },
    options,
  }
  const output = execFileSync('Rscript', [file('lrt.R', SCRIPT), file('given.json', JSON.stringify(given))])
  const [chisq, df, p] = String(output).split(' ').map(Number)
  const found = relationOf(small, large).test!
  expect(found).toMatchObject({ df, scaled: robust })
  expectNear(found.chisq, chisq, 1e-3, 'χ²')
  expectNear(found.p, p, 1e-3, 'p')
})
