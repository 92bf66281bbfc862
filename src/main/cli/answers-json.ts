/** The JSON of `advise` and `predict`. */
import type { Answers } from '#shared/analysis/answers/answers.ts'
import type { Proposal, Setup } from '#shared/analysis/answers/choose/proposal.ts'
import type { Contrast } from '#shared/analysis/answers/effects/contrasts.ts'
import type { Predictions } from '#shared/analysis/answers/predict.ts'
import { ruledOut } from '#shared/present/answers/effects-text.ts'

function configurationJson(setup: Setup): object {
  return Object.fromEntries(setup.map(({ name, value }) => [name, value]))
}

function byOutcome<Item extends { outcome: string }>(items: readonly Item[]): object {
  return Object.fromEntries(items.map(({ outcome, ...own }) => [outcome, { ...own, chance: undefined }]))
}

function proposalJson({ cells, predicted, wasRun, far, failure, candidate }: Proposal): object {
  return {
    configuration: configurationJson(cells),
    predicted: byOutcome(predicted),
    wasRun,
    far,
    failure,
    ...(candidate !== undefined && { candidate: candidate + 1 }),
  }
}

/** A setting's contrast has single values, and an interaction's one for each of its settings. */
function contrastJson({ from, to, ...size }: Contrast): object {
  return from.length === 1 ? { from: from[0], to: to[0], ...size } : { from, to, ...size }
}

export function answersJson({ effects, routes, advice, batch }: Answers, warnings: string[]): object {
  const { best, bestRuns, tradeOffs, trust, goals, lack } = advice
  return {
    effects: effects.flatMap(({ outcome, effects: own }) =>
      own.map((effect) => {
        const { of, p, share, f, df, errorDf, verdict, block, aliases, contrasts, largest } = effect
        const sizes = {
          contrasts: contrasts.map(contrastJson),
          largest: largest && contrastJson(largest),
          atMost: ruledOut(effect),
        }
        return { of, outcome, p, share, f, df, errorDf, verdict, block, aliases, ...sizes }
      }),
    ),
    outcomes: byOutcome(
      effects.map(({ outcome, n, scale, explained, errors, unit, wildRows }, at) => ({
        outcome,
        n,
        scale,
        explained,
        errors,
        unit: unit?.name,
        wildRows: wildRows.map((row) => row + 1),
        heldOut: { rSquared: trust[at].rSquared, trusted: trust[at].trusted },
      })),
    ),
    routes: routes?.map(({ total, ...route }) => ({ ...route, total: contrastJson(total) })),
    goals,
    best: best ? proposalJson(best) : null,
    noBest: lack,
    bestRuns: bestRuns.map(({ row, setup, results }) => ({
      row: row + 1,
      configuration: configurationJson(setup),
      results: Object.fromEntries(results.map(({ outcome, value }) => [outcome, value])),
    })),
    tradeOffs: tradeOffs.map(proposalJson),
    next: batch.runs.map(({ cells }) => configurationJson(cells)),
    nextPredicted: batch.runs.map(({ predicted }) => byOutcome(predicted)),
    openLinks: batch.open,
    warnings,
  }
}

export function predictionsJson(
  { runs, checks }: Predictions,
  outcomes: readonly string[],
  warnings: string[],
): object {
  const unknown = outcomes.map((outcome) => ({ outcome, value: null, lower: null, upper: null }))
  return {
    rows: runs.map(({ predicted, outside, far }) =>
      byOutcome<{ outcome: string }>(
        predicted.length > 0
          ? predicted.map((own) => ({ ...own, extrapolated: outside.length > 0 || far }))
          : unknown,
      ),
    ),
    extrapolated: runs.flatMap(({ outside, far }, at) =>
      outside.length > 0 || far ? { row: at + 1, settings: outside } : [],
    ),
    ...(checks.length > 0 && { check: byOutcome(checks) }),
    warnings,
  }
}
