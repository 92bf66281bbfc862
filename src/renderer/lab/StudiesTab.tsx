import { type ReactElement, useState } from 'react'
import type { MethodName } from '#shared/search/options.ts'
import {
  firstSeeds,
  STUDIES,
  type StudyName,
  studyNameSchema,
} from '#shared/analysis/simulate/studies/catalogue.ts'
import type { StudyResult } from '#shared/analysis/simulate/studies/index.ts'
import { extentText, methodTables, summaryTable } from '#shared/analysis/simulate/studies/tables.ts'
import { Callout } from '../ui/content.tsx'
import { NumberField, Select } from '../ui/fields.tsx'
import { Segmented, Switch } from '../ui/toggles.tsx'
import { Bench, Choices } from './Bench.tsx'
import { FigureTable } from './FigureTable.tsx'
import { TrialControls, trialRun } from './trial-run.tsx'

const useStudy = trialRun('study')

export function StudiesTab(): ReactElement {
  const run = useStudy()
  const [study, setStudy] = useState<StudyName>(run.input?.study ?? 'four-variables')
  const [chosen, setChosen] = useState(run.input?.methods)
  const [seed, setSeed] = useState(run.input?.seeds[0] ?? 1)
  const [repeats, setRepeats] = useState(run.input?.seeds.length ?? 1)
  const [exact, setExact] = useState(run.input?.exact ?? false)
  const { title, description, methods: suited } = STUDIES[study]
  const methods = suited.filter((method) => chosen?.includes(method) ?? true)
  const start = (): void => run.start({ study, methods, seeds: firstSeeds(seed, repeats), exact })

  const settings = (
    <>
      <Select
        label="Study"
        value={study}
        choices={studyNameSchema.options.map((value) => ({ value, label: STUDIES[value].title }))}
        onChange={(name) => {
          setStudy(name)
          setChosen(undefined)
        }}
      />
      <Choices label="Methods" choices={suited} chosen={methods} onChange={setChosen} />
      <div className="lab-fields">
        <NumberField
          label="First seed"
          integer
          min={0}
          max={2 ** 31}
          value={seed}
          onChange={(value = 1) => setSeed(value)}
        />
        <NumberField
          label="Seeds"
          integer
          min={1}
          max={100}
          value={repeats}
          onChange={(value = 1) => setRepeats(value)}
        />
      </div>
      <Switch label="Exactly the models’ correlations" value={exact} onChange={setExact} />
      <TrialControls label="Run the study" run={run} onStart={methods.length > 0 ? start : undefined} />
    </>
  )
  return (
    <Bench settings={settings}>
      <div className="stack tight">
        <h2>{title}</h2>
        <p className="muted">{description}</p>
      </div>
      {run.output?.study === study && <StudyTables result={run.output} />}
    </Bench>
  )
}

function StudyTables({ result }: { result: StudyResult }): ReactElement {
  const [method, setMethod] = useState<MethodName>(STUDIES[result.study].papersMethod ?? 'auto')
  const figures = result.methods.find((other) => other.method === method) ?? result.methods[0]
  const tables = methodTables(result, figures)
  return (
    <>
      {!result.complete && <Callout tone="warning">{extentText(result)}</Callout>}
      <FigureTable
        table={{ ...summaryTable(result), note: result.complete ? extentText(result) : undefined }}
      />
      {tables.length > 0 && result.methods.length > 1 && (
        <div className="row">
          <Segmented<MethodName>
            label="Method to look at closely"
            value={figures.method}
            choices={result.methods.map((other) => other.method)}
            onChange={setMethod}
          />
        </div>
      )}
      {tables.map((table) => (
        <FigureTable key={table.title} table={table} />
      ))}
    </>
  )
}
