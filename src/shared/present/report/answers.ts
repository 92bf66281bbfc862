/** How the report of a log with settings opens. */
import type { Answers } from '../../analysis/answers/answers.ts'
import {
  batchSentences,
  bestNotes,
  bestSentence,
  routeSentence,
  trustSentence,
} from '../answers/advice-text.ts'
import {
  effectSentence,
  headline,
  leadingEffects,
  methodNotes,
  PLOT_NOTE,
  quietText,
} from '../answers/effects-text.ts'
import { agreementPlot, FRONT_NOTE, frontPlot } from '../answers/plots.ts'
import {
  bestRunsTable,
  nextRunsTable,
  routesTable,
  settingEffectsTable,
  tradeOffsTable,
} from '../answers/tables.ts'
import { effectName } from '../answers/words.ts'
import type { Article } from './article.ts'
import { responseSvg } from './response-svg.ts'

/** Of each outcome's effects, this many have a figure. */
const MOST_FIGURES = 8

export function answersSummary({ effects, advice }: Answers): string[] {
  return [...effects.map(headline), ...(advice.lack === 'goal' ? [] : [bestSentence(advice)])]
}

export function answersSections(
  article: Article,
  { effects, routes = [], advice, batch, notes }: Answers,
): void {
  article.section('What matters')
  article.paragraph(
    'These effects come from the settings alone, and rest on no diagram.',
    PLOT_NOTE,
    ...notes,
  )
  for (const outcome of effects) {
    const leading = leadingEffects(outcome)
    const drawn = leading.filter(({ plot }) => plot).slice(0, MOST_FIGURES)
    if (effects.length > 1) article.subsection(outcome.label)
    article.paragraph(headline(outcome), ...methodNotes(outcome))
    article.panels(() => {
      for (const effect of drawn)
        article.figure(responseSvg(effect.plot!), effectName(effect.of), effectSentence(effect, outcome))
    })
    article.list(leading.flatMap((effect) => (drawn.includes(effect) ? [] : effectSentence(effect, outcome))))
    article.paragraph(quietText(outcome))
    article.table(settingEffectsTable(outcome))
  }
  if (routes.length > 0) {
    article.section('By which route')
    article.list(routes.map(routeSentence))
    article.table(routesTable(routes))
  }
  if (advice.lack !== 'goal') {
    const front = frontPlot(advice)
    article.section('What to set')
    article.paragraph(bestSentence(advice), ...bestNotes(advice, effects))
    if (front) article.panels(() => article.figure(responseSvg(front), 'Trade-offs', FRONT_NOTE))
    article.table(tradeOffsTable(advice))
    article.table(bestRunsTable(advice))
  }
  article.section('How far to trust it')
  article.panels(() => {
    for (const trust of advice.trust)
      article.figure(
        responseSvg(agreementPlot(trust)),
        `Predicted and actual ${trust.label}`,
        trustSentence(trust),
      )
  })
  if (batch.asked > 0) {
    article.section('What to run next')
    article.paragraph(...batchSentences(batch))
    article.table(nextRunsTable(batch))
  }
}
