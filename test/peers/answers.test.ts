/** The table of effects under --linear, against R's aov, lm and lme4. */
import { expect, test } from 'vitest'
import type { Table } from '#shared/data/source/source.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { effectsOf } from '../support/answers.ts'
import { scratchR } from '../support/r.ts'
import { csvOf, tableOf } from '../support/tables.ts'

const { file, inR } = scratchR()
const { normal, uniform } = randomSource(1)
const cell = (row: number) => ({
  a: 'pq'[row % 2],
  b: [1, 2, 5][Math.floor(row / 2) % 3],
  c: 'uvw'[Math.floor(row / 6) % 3],
})
const result = ({ a, b, c }) => 10 + Number(a === 'q') * (1 + b / 5) + 0.5 * Number(c === 'v') + normal()
const luck = Array.from({ length: 40 }, normal)

const tables: Record<string, Table> = {
  balanced: tableOf(54, (row) => ({ ...cell(row), y: result(cell(row)) })),
  blocked: tableOf(24, (row) => ({
    ...cell(row),
    block: `b${Math.floor(row / 6)}`,
    y: result(cell(row)) + luck[Math.floor(row / 6)],
  })),
  unbalanced: tableOf(70, () =>
    ((own) => ({ ...own, y: result(own) }))(cell(Math.floor(6 * uniform() ** 1.5))),
  ),
  split: tableOf(36, (row) => {
    const plot = Math.floor(row / 3)
    const own = { a: 'pq'[plot % 2], b: [1, 2, 5][row % 3], c: 'u' }
    return { ...own, block: `b${plot >> 1}`, plot: `p${plot}`, y: result(own) + 1.5 * luck[plot] }
  }),
  subjects: tableOf(90, () => {
    const subject = Math.floor(20 * uniform())
    const own = { a: 'pq'[subject % 2], b: uniform() < 0.4 ? 1 : 5, c: 'u' }
    return { ...own, subject: `s${subject}`, y: result(own) + luck[subject] }
  }),
}
const read = (name: string) =>
  `within(read.csv(${JSON.stringify(file(`${name}.csv`, csvOf(tables[name])))}, stringsAsFactors = TRUE), b <- factor(b))`
const r = inR(`
  tests <- function(table) setNames(as.list(table[["Pr(>F)"]]), trimws(rownames(table)))
  strata <- function(fit) do.call(c, unname(lapply(summary(fit), function(one) tests(one[[1]]))))
  unbalanced <- ${read('unbalanced')}
  full <- summary(aov(y ~ a * b * c, ${read('balanced')}))[[1]]
  whole <- lm(y ~ a * b, unbalanced)
  versus <- function(without, with) anova(lm(without, unbalanced), lm(with, unbalanced), whole)[["Pr(>F)"]][2]
  at <- function(level) colMeans(model.matrix(~ a * b, within(unbalanced, a <- factor(level, c("p", "q")))))
  move <- at("q") - at("p")
  mixed <- lme4::lmer(y ~ a * b + (1 | subject), ${read('subjects')})
  list(
    balanced = tests(full),
    shares = setNames(as.list(full[["Sum Sq"]] / sum(full[["Sum Sq"]])), trimws(rownames(full))),
    blocked = tests(summary(aov(y ~ block + a * b, ${read('blocked')}))[[1]]),
    split = strata(aov(y ~ block + a * b + Error(plot), ${read('split')})),
    unbalanced = list(a = versus(y ~ b, y ~ a + b), b = versus(y ~ a, y ~ a + b), \`a:b\` = tests(anova(whole))[["a:b"]]),
    move = sum(move * coef(whole)) + c(0, -1, 1) * qt(0.975, whole$df.residual) * sqrt(drop(move %*% vcov(whole) %*% move)),
    mixed = list(f = anova(mixed)[["F value"]], interaction = unname(lme4::fixef(mixed)[4]))
  )`)

const ours = (name: string, set: string[], unit?: string) =>
  effectsOf(tables[name], set, { linear: true, ...(unit && { unit: { column: unit } }) }).by
const figures = (by, figure: string) =>
  Object.fromEntries(Object.keys(by).map((name) => [name, by[name][figure]]))
const near = (theirs: Record<string, number>) =>
  Object.fromEntries(
    Object.entries(theirs).flatMap(([name, value]) =>
      name.startsWith('Residuals') ? [] : [[name, expect.closeTo(value, 5)]],
    ),
  )

test('a replicated factorial has aov’s tests and shares', () => {
  const by = ours('balanced', ['a', 'b', 'c'])
  expect([figures(by, 'p'), figures(by, 'share')]).toEqual([near(r.balanced), near(r.shares)])
})

test('blocks and split plots have aov’s tests', () => {
  expect(figures(ours('blocked', ['block', 'a', 'b']), 'p')).toEqual(near(r.blocked))
  expect(figures(ours('split', ['block', 'a', 'b'], 'plot'), 'p')).toEqual(near(r.split))
})

test('an unbalanced design has lm’s tests of each effect after the others, and its interval', () => {
  const by = ours('unbalanced', ['a', 'b'])
  const [{ effect, lower, upper }] = by.a.contrasts
  expect([figures(by, 'p'), [effect, lower, upper]]).toEqual([
    near(r.unbalanced),
    r.move.map((value) => expect.closeTo(value, 6)),
  ])
})

test('unevenly repeated subjects have lme4’s estimates and F', () => {
  const by = ours('subjects', ['a', 'b'], 'subject')
  expect([by.b.f, by['a:b'].f, by['a:b'].contrasts[0].effect]).toEqual(
    [r.mixed.f[1], r.mixed.f[2], r.mixed.interaction].map((value) => expect.closeTo(value, 3)),
  )
})
