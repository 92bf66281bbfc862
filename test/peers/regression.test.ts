/** Each family's estimates, errors and likelihood against R's own functions, on the same rows. */
import { beforeAll, expect, test } from 'vitest'
import type { Design, Regression } from '#shared/equations/regression/design.ts'
import { basisOf } from '#shared/equations/regression/basis.ts'
import { koenkerTest } from '#shared/equations/regression/dispersion.ts'
import { fitRegression } from '#shared/equations/regression/index.ts'
import { scratchR } from '../support/r.ts'
import {
  flatWeights,
  KINDS,
  simulatedDesign,
  type Simulation,
  standardErrors,
} from '../support/regressions.ts'

const { file, inR } = scratchR()

const PRELUDE = `
  tight <- glm.control(epsilon = 1e-12, maxit = 100)
  laplace <- lme4::glmerControl(optimizer = "bobyqa", tolPwrss = 1e-13)
  blocks <- function(d) floor((seq_len(nrow(d)) - 1) * ceiling(sqrt(nrow(d))) / nrow(d))
  tobit <- function(d, ...) survival::survreg(
    survival::Surv(ifelse(y <= 1, NA, log(y)), ifelse(y >= 5, NA, log(y)), type = "interval2") ~ a + b + c,
    d, dist = "gaussian", ...)
  figures <- function(fit, covariance = vcov(fit), weights = coef(fit), logl = logLik(fit), ...)
    list(weights = unname(weights), errors = unname(sqrt(diag(as.matrix(covariance))))[seq_along(weights)],
      logl = as.numeric(logl), ...)
  mixed <- function(fit, ...) figures(fit, weights = lme4::fixef(fit), unitSd = sqrt(lme4::VarCorr(fit)$unit[1]),
    unitEffects = lme4::ranef(fit)$unit[[1]], ...)`

interface Case {
  design: Design
  robust?: boolean
  /** Its last value holds the figures, for the data frame `d`. */
  code: string
}

const inUnits = { units: 40 }

/** Halving Poisson counts leaves them less dispersed than Poisson's. */
function evenCounts(simulation?: Simulation): Design {
  const design = simulatedDesign(KINDS.poisson, simulation)
  return { ...design, observed: design.observed.map((count) => Math.ceil(count / 2)) }
}

const CASES: Record<string, Case> = {
  lm: {
    design: simulatedDesign(KINDS.lognormal, { n: 30 }),
    code: 'f <- lm(log(y) ~ a + b + c, d); figures(f, extras = sigma(f), df = rep(df.residual(f), 3))',
  },
  'lm with HC3': {
    design: simulatedDesign(KINDS.normal, { n: 30 }),
    robust: true,
    code: 'f <- lm(y ~ a + b + c, d); figures(f, sandwich::vcovHC(f, "HC3"))',
  },
  'binomial glm': {
    design: simulatedDesign(KINDS.logistic),
    code: 'figures(glm(y == 7 ~ a + b + c, binomial, d, control = tight))',
  },
  'binomial glm with a sandwich': {
    design: simulatedDesign(KINDS.logistic),
    robust: true,
    code: 'f <- glm(y == 7 ~ a + b + c, binomial, d, control = tight); figures(f, sandwich::sandwich(f))',
  },
  'binomial glm clustered by blocks of time': {
    design: simulatedDesign(KINDS.logistic, { carry: 0.8 }),
    code: `f <- glm(y == 7 ~ a + b + c, binomial, d, control = tight)
      figures(f, sandwich::vcovCL(f, blocks(d), type = "HC0"), df = rep(19, 3))`,
  },
  'glm.nb': {
    design: simulatedDesign(KINDS.count),
    code: 'f <- MASS::glm.nb(y ~ a + b + c, d); figures(f, extras = f$theta)',
  },
  'glm.nb with a sandwich': {
    design: simulatedDesign(KINDS.count),
    robust: true,
    code: 'f <- MASS::glm.nb(y ~ a + b + c, d); figures(f, sandwich::sandwich(f))',
  },
  'Poisson glm, for counts without overdispersion': {
    design: evenCounts(),
    code: 'figures(glm(y ~ a + b + c, poisson, d, control = tight))',
  },
  polr: {
    design: simulatedDesign(KINDS.ordinal),
    code: `f <- MASS::polr(factor(y) ~ a + b + c, d, Hess = TRUE, control = list(reltol = 1e-14))
      figures(f, vcov(f)[c(4, 1:3), c(4, 1:3)], c(-f$zeta[1], coef(f)), extras = unname(f$zeta - f$zeta[1]))`,
  },
  'polr with a sandwich': {
    design: simulatedDesign(KINDS.ordinal),
    robust: true,
    code: `f <- MASS::polr(factor(y) ~ a + b + c, d, Hess = TRUE, control = list(reltol = 1e-14))
      figures(f, sandwich::sandwich(f)[c(4, 1:3), c(4, 1:3)], c(-f$zeta[1], coef(f)))`,
  },
  multinom: {
    design: simulatedDesign(KINDS.multinomial),
    code: `f <- nnet::multinom(factor(y) ~ a + b + c, d, trace = FALSE, reltol = 1e-14, Hess = TRUE)
      figures(f, weights = c(t(coef(f))))`,
  },
  'multinom clustered by unit': {
    design: simulatedDesign(KINDS.multinomial, inUnits),
    code: `f <- nnet::multinom(factor(y) ~ a + b + c, d, trace = FALSE, reltol = 1e-14, Hess = TRUE)
      scores <- rowsum(do.call(cbind, lapply(2:4, function(k) residuals(f)[, k] * cbind(1, d$a, d$b, d$c))), d$unit)
      figures(f, vcov(f) %*% crossprod(scores) %*% vcov(f) * 40 / 39, c(t(coef(f))))`,
  },
  survreg: { design: simulatedDesign(KINDS.censored), code: 'f <- tobit(d); figures(f, extras = f$scale)' },
  'survreg with a sandwich': {
    design: simulatedDesign(KINDS.censored),
    robust: true,
    code: 'figures(tobit(d, robust = TRUE))',
  },
  lmer: {
    design: simulatedDesign(KINDS.normal, inUnits),
    code: `f <- lme4::lmer(y ~ a + b + c + (1 | unit), d)
      mixed(f, logl = logLik(lme4::refitML(f)), extras = sigma(f),
        df = unname(nlme::lme(y ~ a + b + c, d, ~ 1 | unit)$fixDF$X[-1]))`,
  },
  'lmer with no variance between units': {
    design: simulatedDesign(KINDS.normal, { ...inUnits, unitSd: 0, seed: 2 }),
    code: `f <- lme4::lmer(y ~ a + b + c + (1 | unit), d); stopifnot(lme4::isSingular(f))
      mixed(f, logl = logLik(lme4::refitML(f)))`,
  },
  'binomial glmer': {
    design: simulatedDesign(KINDS.logistic, inUnits),
    code: 'mixed(lme4::glmer(y == 7 ~ a + b + c + (1 | unit), d, binomial, control = laplace))',
  },
  'Poisson glmer': {
    design: evenCounts(inUnits),
    code: 'mixed(lme4::glmer(y ~ a + b + c + (1 | unit), d, poisson, control = laplace))',
  },
  gls: {
    design: simulatedDesign(KINDS.normal, { carry: 0.8, n: 150 }),
    code: `f <- nlme::gls(y ~ a + b + c, d, nlme::corAR1(), method = "ML")
      figures(f, extras = f$sigma, carry = unname(coef(f$modelStruct$corStruct, unconstrained = FALSE)))`,
  },
}

function frameOf({ observed, columns, units }: Design): string {
  const columnsByName = {
    y: observed,
    a: columns[0],
    b: columns[1],
    c: columns[2],
    ...(units && { unit: units }),
  }
  const lines = Array.from(observed, (_, row) => Object.values(columnsByName).map((column) => column[row]))
  return [Object.keys(columnsByName), ...lines].map((line) => line.join(',')).join('\n')
}

function figuresOf(fit: Regression): Record<string, number[]> {
  return {
    weights: flatWeights(fit),
    errors: standardErrors(fit),
    logl: [fit.logl],
    extras: fit.extras,
    df: [...fit.df],
    unitSd: [fit.unitSd!],
    unitEffects: [...(fit.unitEffects ?? [])],
    carry: [fit.carry!],
  }
}

let expected: Record<string, number | number[]>[]
beforeAll(() => {
  const calls = Object.values(CASES).map(
    ({ design, code }, at) =>
      `local({ d <- read.csv(${JSON.stringify(file(`${at}.csv`, frameOf(design)))}); ${code} })`,
  )
  expected = inR(`${PRELUDE}\nlist(${calls.join(',\n')})`)
}, 120_000)

test.each(Object.keys(CASES).map((name, at) => [name, at] as const))('equals %s', (name, at) => {
  const { design, robust } = CASES[name]
  const fit = fitRegression(design, { robust })
  expect(fit.converged).toBe(true)
  const found = figuresOf(fit)
  for (const [figure, theirs] of Object.entries(expected[at])) {
    const values = [theirs].flat()
    expect(found[figure], figure).toHaveLength(values.length)
    // Errors are compared by their ratio, since they are small.
    const gaps = values.map(
      (value, i) => Math.abs(found[figure][i] - value) / (figure === 'errors' ? value : 1),
    )
    expect(Math.max(...gaps), figure).toBeLessThan(1e-3)
  }
})

test('Koenker’s test is n R² of the squared residuals', () => {
  const design = simulatedDesign(KINDS.lognormal, { n: 100 })
  const { residuals, chisq, p } = inR(`d <- read.csv(${JSON.stringify(file('spread.csv', frameOf(design)))})
    e <- unname(resid(lm(y ~ a + b + c, d)))
    chisq <- nrow(d) * summary(lm(e^2 ~ a + b + c, d))$r.squared
    list(residuals = e, chisq = chisq, p = pchisq(chisq, 3, lower.tail = FALSE))`)
  expect(koenkerTest(Float64Array.from(residuals), basisOf(design.columns, 100))).toEqual({
    chisq: expect.closeTo(chisq, 8),
    df: 3,
    p: expect.closeTo(p, 8),
  })
})
