import { useMemo, useState } from 'react'
import { constraintKey } from '#shared/knowledge/edit.ts'
import type { Price } from '#shared/analysis/prices.ts'
import { useDataRefWithoutNotes } from '../state/data-sets.ts'
import { currentRun } from '../state/runs.ts'
import { isStale } from '../state/provenance.ts'
import { useStore } from '../state/store.ts'
import { useTask } from '../state/tasks.ts'

/** Prices take one search for each belief. They are worked out unasked if that comes to no more seconds than this. */
const UNASKED_SECONDS = 5

interface Prices {
  byKey: Map<string, Price>
  pending: boolean
  done?: number
  error?: string
  /** Present while the prices wait to be asked for. */
  start?(): void
  /** Present while prices that were asked for are being worked out. */
  stop?(): void
}

export function usePrices(): Prices {
  const data = useDataRefWithoutNotes()
  const run = useStore(currentRun)
  const viewOptions = useStore((state) => state.view.options)
  const options = run?.request.options ?? viewOptions
  const key = JSON.stringify(data)
  const [asked, setAsked] = useState<string>()
  const quick = run !== undefined && run.search.seconds * data.knowledge.length < UNASKED_SECONDS
  // The live rerun goes first, so that the diagram does not wait for the prices.
  const wanted = asked === key || (quick && !isStale(run, data))
  const input = useMemo(() => (wanted ? { data, options } : undefined), [wanted, data, options])
  const { value, pending, progress, error, stop } = useTask('beliefPrices', input)
  return {
    byKey: useMemo(() => new Map(value?.map((price) => [constraintKey(price.constraint), price])), [value]),
    pending,
    done: progress?.done,
    error,
    start: wanted ? undefined : () => setAsked(key),
    stop: pending && asked === key ? stop : undefined,
  }
}
