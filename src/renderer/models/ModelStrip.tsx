import { Columns2, Star } from 'lucide-react'
import { type ReactElement, useDeferredValue, useEffect, useMemo, useRef } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { arcChanges } from '#shared/graph/changes.ts'
import type { Run } from '#shared/analysis/run.ts'
import { type DrawnModel, modelKey, type ModelRef } from '#shared/present/workspace.ts'
import { counted, fixed, signed } from '#shared/text.ts'
import { currentDataSet, holdsSource } from '../state/data-sets.ts'
import {
  currentModelRef,
  labelOf,
  modelName,
  sameModel,
  showModel,
  toggleCompared,
} from '../state/model-list.ts'
import { setView, useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { Checkbox } from '../ui/toggles.tsx'

/** The ranked models of the run, then the user's own and those that they have labelled. */
export function ModelStrip({ run }: { run?: Run }): ReactElement {
  const drawn = useStore(
    useShallow((state) =>
      state.contents.drawnModels.filter(({ data }) => holdsSource(currentDataSet(state), data.sourceId)),
    ),
  )
  const labels = useStore((state) => state.contents.labels)
  const current = useStore(useShallow(currentModelRef))
  const compared = useStore((state) => state.view.compared.length)
  const explored = [...labels.map(({ model }) => model), current].filter(
    (ref, index, all): ref is ModelRef =>
      ref?.kind === 'explored' &&
      ref.runId === run?.id &&
      all.findIndex((other) => sameModel(other, ref)) === index,
  )
  // The cards can wait for the diagram.
  const later = useDeferredValue<Run | null>(run ?? null, null)
  const ranked = useMemo(
    () =>
      later?.models.map((_, index) => (
        <ModelCard
          key={index}
          model={{ kind: 'ranked', runId: later.id, index }}
          {...rankedLines(later, index)}
        />
      )),
    [later],
  )
  return (
    <div className="model-strip">
      <ol aria-label="Ranked models">
        {ranked}
        {explored.map((ref) => (
          <ModelCard key={modelKey(ref)} model={ref} figure="Not ranked" detail="Met during the search" />
        ))}
        {drawn.map((each) => (
          <DrawnCard key={each.id} {...each} />
        ))}
      </ol>
      {compared > 1 && (
        <Button icon={Columns2} onPress={() => setView({ page: 'compare' })}>
          Compare {compared}
        </Button>
      )}
    </div>
  )
}

function DrawnCard({ id, model }: DrawnModel): ReactElement {
  return (
    <ModelCard model={{ kind: 'drawn', id }} figure="Your own" detail={counted(model.arcs.length, 'arc')} />
  )
}

function rankedLines({ models }: Run, index: number): { figure: string; detail: string } {
  const [best, model] = [models[0], models[index]]
  const figure =
    model.evaluation !== undefined
      ? `Evaluation ${fixed(model.evaluation, 3)}`
      : index === 0
        ? 'Best score'
        : `Score ${signed(model.score - best.score, 1)}`
  if (!model.fit.converged) return { figure, detail: 'Did not converge' }
  if (index === 0) return { figure, detail: counted(model.arcs.length, 'arc') }
  const changes = arcChanges(best.arcs, model.arcs)
  return { figure, detail: changes.length === 1 ? changes[0] : `${counted(changes.length, 'arc')} differ` }
}

function ModelCard({
  model,
  figure,
  detail,
}: {
  model: ModelRef
  figure: string
  detail: string
}): ReactElement {
  const name = useStore((state) => modelName(state, model))
  const starred = useStore((state) => labelOf(state, model)?.starred)
  const current = useStore((state) => sameModel(currentModelRef(state), model))
  const compared = useStore((state) => state.view.compared.some((other) => sameModel(other, model)))
  const card = useRef<HTMLLIElement>(null)
  useEffect(() => {
    if (current) card.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  }, [current])
  return (
    <li ref={card} className="model-card">
      <button type="button" aria-current={current} title={detail} onClick={() => showModel(model)}>
        <span className="row">
          <strong className="clip">{name}</strong>
          {starred && <Star className="starred" role="img" aria-label="Starred" />}
        </span>
        <span className="small clip">{figure}</span>
        <span className="muted small clip">{detail}</span>
      </button>
      <span title="Compare">
        <Checkbox
          label={`Compare ${name}`}
          hideLabel
          value={compared}
          onChange={() => toggleCompared(model)}
        />
      </span>
    </li>
  )
}
