import { expect, test } from 'vitest'
import { InputError } from '#shared/errors.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { parseModel } from '#shared/present/formats/model-file.ts'
import { scratchR } from '../support/r.ts'

const { inR } = scratchR()
const NAMES = [...'abcde']

function randomScript(seed: number): string {
  const random = randomSource(seed)
  const oneOf = (choices: string[]): string => choices[random.integer(choices.length)]
  const formulas = Array.from({ length: 2 + random.integer(3) }, (_, at) => {
    const to = 1 + random.integer(NAMES.length - 1)
    const modifier = (): string => oneOf(['', '', '', '0*', 'NA*', 'start(1)*'])
    const causes = [...new Set([0, 1].map(() => NAMES[random.integer(to)]))]
    if (at > 0 && random.uniform() < 0.3)
      return `${NAMES[to]} ~~ ${oneOf([NAMES[to], modifier() + causes[0]])}`
    return `${NAMES[to]} ~ ${causes.map((name) => modifier() + name).join(' + ')}`
  })
  const strings = formulas.map((formula) => `'${formula}'`).join(', ')
  const model = oneOf([`'${formulas.join('\n')}'`, `c(${strings})`, `paste(${strings}, sep = ";")`])
  const [fit, options] = oneOf([
    'sem|',
    'sem|, fixed.x = FALSE',
    'cfa|, auto.cov.y = FALSE',
    'lavaan|, auto.var = TRUE',
  ]).split('|')
  return `model <- ${model}\n${fit}(model, rows, do.fit = FALSE${options})`
}

test('a script has the paths and covariances that lavaan frees for it, or is refused', () => {
  const read = Array.from({ length: 40 }, (_, seed) => randomScript(seed)).flatMap((script) => {
    try {
      const { arcs } = parseModel(script).model
      const words = arcs.map(({ from, to, kind }) =>
        kind === 'cause' ? `${to}~${from}` : [from, to].sort().join('~~'),
      )
      return { script, words: words.sort() }
    } catch (error) {
      if (error instanceof InputError) return []
      throw error
    }
  })
  expect(read.length).toBeGreaterThan(25)
  const freed: string[] = inR(`library(lavaan)
    rows <- as.data.frame(matrix(rnorm(250), 50, dimnames = list(NULL, letters[1:5])))
    sapply(list(${read.map(({ script }) => `{\n${script}\n}`)}), function(fit)
      with(subset(parTable(fit), (free > 0 | exo == 1 & op == "~~") & lhs != rhs),
        paste(ifelse(op == "~", paste0(lhs, op, rhs), paste0(pmin(lhs, rhs), op, pmax(lhs, rhs))), collapse = " ")))`)
  read.forEach(({ script, words }, at) =>
    expect(words, script).toEqual(freed[at].split(' ').filter(Boolean).sort()),
  )
})
