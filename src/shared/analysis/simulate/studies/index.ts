import { InputError } from '../../../errors.ts'
import { listed } from '../../../text.ts'
import type { Work } from '../../../work.ts'
import { runTrials, type TrialProgress } from '../trials.ts'
import { STUDIES, type StudyName, type StudyRequest } from './catalogue.ts'
import { type MethodFigures, methodFigures } from './figures.ts'
import { DESIGNS, studyJob, type TrialInput } from './trial.ts'

export interface StudyResult {
  study: StudyName
  seeds: number[]
  exact: boolean
  /** The trials that one seed draws. */
  trialsPerSeed: number
  /** False after a stop: the figures then cover the first trials only. */
  complete: boolean
  methods: MethodFigures[]
}

/** Every method sees the same logs, and runs at its defaults. */
export async function runStudy(request: StudyRequest, work: Work<TrialProgress>): Promise<StudyResult> {
  const { study, seeds, exact, threads } = request
  const suited = STUDIES[study].methods
  const methods = [...new Set(request.methods ?? suited)]
  const unsuited = methods.find((method) => !suited.includes(method))
  if (unsuited)
    throw new InputError(
      `${unsuited} needs an outcome, and the study ${study} has none. Choose ${listed(suited, 'or')}.`,
    )

  const trialsPerSeed = DESIGNS[study].trials(seeds[0], exact).length
  const inputs = seeds.flatMap((seed) =>
    Array.from({ length: trialsPerSeed }, (_, index) =>
      methods.map((method): TrialInput => ({ study, method, seed, index })),
    ).flat(),
  )
  const finished = await runTrials(studyJob, { exact }, inputs, work, threads)
  const records = finished.slice(0, finished.length - (finished.length % methods.length))
  return {
    study,
    seeds,
    exact,
    trialsPerSeed,
    complete: records.length === inputs.length,
    methods: methods.map((method) =>
      methodFigures(
        method,
        records.filter((record) => record.method === method),
      ),
    ),
  }
}
