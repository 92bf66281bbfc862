import { AFTER_SEARCH } from '#shared/present/glossary.ts'
import { arcChanges } from '#shared/graph/changes.ts'
import { collapseArcs } from '#shared/equations/terms.ts'
import type { RunResult } from '#shared/analysis/run.ts'
import { counted, fixed, signed } from '#shared/text.ts'
import { modelText } from './print-model.ts'
import { textTable } from './terminal.ts'

/** The ranking spells out this many of a model's differences from the first. */
const CHANGES_SHOWN = 3

/** The search, its first `show` models in full, and the whole ranking. */
export function runText(result: RunResult, outcomes: readonly string[], show: number): string {
  const { data, search, models, tentative } = result
  const proof = search.optimal
    ? 'the first is proven best among models of causes'
    : `these are the best found${search.stopped ? ' before the search was stopped' : ''}`
  return [
    `${counted(data.moments.n, 'row')}, ${counted(data.variables.length, 'variable')}. ` +
      `The search (${search.stages.join(', then ')}) explored ${counted(search.explored, 'model')} in ${fixed(search.seconds)} s; ${proof}.`,
    ...models
      .slice(0, show)
      .map(
        (model, index) =>
          `Model ${index + 1}, score ${fixed(model.score)}\n\n${modelText(model, data, { outcomes, tentative })}`,
      ),
    `Ranking\n\n${rankingText(result)}`,
    AFTER_SEARCH,
  ].join('\n\n')
}

function rankingText({ data, models }: RunResult): string {
  const evaluated = models.some(({ evaluation }) => evaluation !== undefined)
  const rows = models.map(({ score, evaluation, arcs, fit }, index) => {
    const changes = arcChanges(models[0].arcs, arcs, data.terms)
    const more = changes.length > CHANGES_SHOWN ? [`${changes.length - CHANGES_SHOWN} more`] : []
    return [
      String(index + 1),
      ...(evaluated ? [fixed(evaluation, 4)] : []),
      fixed(score),
      signed(score - models[0].score),
      String(collapseArcs(arcs, data.terms).length),
      fixed(fit.indices.rmsea, 3),
      [...changes.slice(0, CHANGES_SHOWN), ...more].join(', '),
    ]
  })
  const header = [
    'Model',
    ...(evaluated ? ['Evaluation'] : []),
    'Score',
    'Gap',
    'Arcs',
    'RMSEA',
    'Against model 1',
  ]
  return textTable([header, ...rows], `${'r'.repeat(header.length - 1)}l`)
}
