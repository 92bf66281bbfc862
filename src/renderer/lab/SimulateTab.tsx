import { Dices } from 'lucide-react'
import { type ReactElement, useMemo, useState } from 'react'
import { create } from 'zustand'
import { messageOf } from '#shared/errors.ts'
import { type Noise, noiseSchema } from '#shared/analysis/simulate/draw.ts'
import {
  type RandomModel,
  randomModelSchema,
  type Sampling,
  samplingSchema,
  SIMULATION_LIMITS,
  type Weights,
} from '#shared/analysis/simulate/request.ts'
import type { TaskOutput } from '#shared/tasks/index.ts'
import type { Origin } from '#shared/tasks/lab.ts'
import { abridged } from '#shared/text.ts'
import { Diagram } from '../diagram/Diagram.tsx'
import { useOffered } from '../export/offered.ts'
import { addDataSet } from '../state/data-sets.ts'
import { type ShownModel, useCurrentModel } from '../state/shown-model.ts'
import { runTask, useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Callout } from '../ui/content.tsx'
import { NumberField, Select } from '../ui/fields.tsx'
import { Segmented, Switch } from '../ui/toggles.tsx'
import { Bench, Choices } from './Bench.tsx'
import { ModelPicker } from './ModelPicker.tsx'

interface Form extends RandomModel, Sampling {
  from: Origin['kind']
  weights: Weights | 'fitted'
  hidden: string[]
}

const useForm = create<Form>(() => ({
  from: 'random',
  weights: 'fitted',
  hidden: [],
  ...randomModelSchema.parse({}),
  ...samplingSchema.parse({}),
}))
const change = (part: Partial<Form>): void => useForm.setState(part)

const WEIGHTS: { value: Form['weights']; label: string }[] = [
  { value: 'fitted', label: 'The model’s estimates' },
  { value: 'appendix', label: 'As in 1993: positive, R² over 0.9' },
  { value: 'signed', label: 'Of either sign, 0.25 to 1' },
]

const NOISES: Record<Noise, string> = {
  normal: 'Normal',
  uniform: 'Uniform',
  skewed: 'Skewed',
  'heavy-tailed': 'Heavy-tailed',
}

function originOf(form: Form, shown: ShownModel | undefined, names: string[]): Origin | undefined {
  const { from, variables, degree, hiddenCauses, weights } = form
  if (from === 'random')
    return {
      kind: from,
      variables,
      degree,
      hiddenCauses,
      weights: weights === 'fitted' ? 'appendix' : weights,
    }
  const hidden = form.hidden.filter((name) => names.includes(name))
  return shown && { kind: from, data: shown.dataRef, model: shown.stated, weights, hidden }
}

export function SimulateTab(): ReactElement {
  const form = useForm()
  const shown = useCurrentModel().value
  const names = shown?.variables ?? []
  const origin = originOf(form, shown, names)
  const preview = useTask(
    'previewSimulation',
    origin && { origin, sampling: samplingSchema.parse({ seed: form.seed }) },
  )
  const [status, setStatus] = useState<{ busy?: boolean; error?: string; form?: Form }>({})

  const open = async (from: Origin): Promise<void> => {
    setStatus({ busy: true })
    try {
      const { rows, noise, exact, seed } = form
      const made = await runTask('simulateData', { origin: from, sampling: { rows, noise, exact, seed } })
        .result
      const source = from.kind === 'random' ? 'a random model' : shown?.name
      addDataSet({ ...made, name: `Simulated from ${source}, seed ${seed}`, rolesConfirmed: true })
    } catch (error) {
      setStatus({ error: messageOf(error), form })
    }
  }

  const settings = (
    <>
      <Segmented
        label="Draw data from"
        value={form.from}
        choices={[
          { value: 'random', label: 'A random model' },
          { value: 'session', label: 'One of mine' },
        ]}
        onChange={(from) => change({ from })}
      />
      {form.from === 'random' ? <RandomFields form={form} /> : <ModelPicker label="Model" />}
      <Select
        label="Weights"
        value={origin?.weights ?? form.weights}
        choices={WEIGHTS.slice(form.from === 'random' ? 1 : 0)}
        onChange={(weights) => change({ weights })}
      />
      {origin?.kind === 'session' && (
        <Choices
          label="Leave unmeasured"
          choices={names}
          chosen={origin.hidden}
          onChange={(hidden) => change({ hidden })}
        />
      )}
      <SamplingFields form={form} />
      <Button
        variant="primary"
        icon={Dices}
        isDisabled={!origin || status.busy}
        onPress={() => origin && open(origin)}
      >
        Simulate and open
      </Button>
      {status.error && status.form === form && <Callout tone="error">{status.error}</Callout>}
    </>
  )
  return (
    <Bench settings={settings}>
      {!origin ? (
        <Callout>
          There is no model in this session yet. Search a data set or draw a model first, or use a random one.
        </Callout>
      ) : preview.error ? (
        <Callout tone="error">{preview.error}</Callout>
      ) : (
        preview.latest && (
          <Preview preview={preview.latest} fitted={origin.weights === 'fitted' ? shown : undefined} />
        )
      )}
    </Bench>
  )
}

function RandomFields({ form }: { form: Form }): ReactElement {
  const most = SIMULATION_LIMITS.variables
  return (
    <div className="lab-fields">
      <NumberField
        label="Variables"
        integer
        min={2}
        max={most}
        value={form.variables}
        onChange={(variables = form.variables) => change({ variables })}
      />
      <NumberField
        label="Arcs per variable"
        min={0}
        value={form.degree}
        onChange={(degree = form.degree) => change({ degree })}
      />
      <NumberField
        label="Hidden causes"
        integer
        min={0}
        max={most}
        value={form.hiddenCauses}
        onChange={(hiddenCauses = 0) => change({ hiddenCauses })}
      />
    </div>
  )
}

function SamplingFields({ form }: { form: Form }): ReactElement {
  return (
    <>
      <div className="lab-fields">
        <NumberField
          label="Rows"
          integer
          min={3}
          max={SIMULATION_LIMITS.cells}
          value={form.rows}
          onChange={(rows = form.rows) => change({ rows })}
        />
        <NumberField
          label="Seed"
          integer
          min={0}
          max={2 ** 31}
          value={form.seed}
          onChange={(seed = 1) => change({ seed })}
        />
      </div>
      <Select
        label="Noise"
        value={form.noise}
        choices={noiseSchema.options.map((value) => ({ value, label: NOISES[value] }))}
        onChange={(noise) => change({ noise })}
      />
      <Switch
        label="Exactly the model’s correlations"
        value={form.exact}
        onChange={(exact) => change({ exact })}
      />
    </>
  )
}

function Preview({
  preview,
  fitted,
}: {
  preview: TaskOutput<'previewSimulation'>
  fitted?: ShownModel
}): ReactElement {
  const { model, fit, outcomes, hidden } = preview
  // Taken as true, a found model has no close calls and no undecided arcs.
  const drawn = useMemo(
    () => ({
      ...(fitted ? { ...fitted.stated, fit: fitted.fit, data: fitted.data } : { ...model, fit }),
      outcomes,
      drawn: true,
    }),
    [model, fit, outcomes, fitted],
  )
  useOffered(useMemo(() => ({ models: [], truth: { model, diagram: drawn } }), [model, drawn]))
  return (
    <>
      <div className="stack tight">
        <h2>The true model</h2>
        <p className="muted">
          The log opens as a data set that remembers this model. Search it, then come back to score the
          result.
          {hidden.length > 0 && ` ${abridged(hidden, 8)} will be left out of the log.`}
        </p>
      </div>
      <div className="lab-preview">
        <Diagram model={drawn} label="The true model" fresh={!fitted} />
      </div>
    </>
  )
}
