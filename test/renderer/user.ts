/** What the store's tests do as a user would, where the window has no one function for it. */
import { endSearch, NAMES, newSource, settled } from './window.ts'
import type { ModelRef } from '#shared/present/workspace.ts'
import { replaceFilter } from '../../src/renderer/data/edits.ts'
import {
  addDataSet,
  currentDataRef,
  currentDataSet,
  editDataSet,
} from '../../src/renderer/state/data-sets.ts'
import { addDrawnModel } from '../../src/renderer/state/model-list.ts'
import { startSearch } from '../../src/renderer/state/searching.ts'
import { connectSession } from '../../src/renderer/state/session.ts'
import { useStore } from '../../src/renderer/state/store.ts'
import { modelOf } from '../support/models.ts'

connectSession()
await settled()

export const now = useStore.getState

/** Returns the data set's id. */
export function open(name: string): string {
  addDataSet({ name, sourceId: newSource(), rolesConfirmed: true })
  return currentDataSet(now())!.id
}

export function append(): void {
  editDataSet('append', ({ sourceId, earlierSourceIds }) => ({
    sourceId: newSource(),
    earlierSourceIds: [...earlierSourceIds, sourceId],
  }))
}

export function filter(min: number): void {
  replaceFilter(currentDataSet(now())!.settings.filters[0], { kind: 'range', column: 'a', min })
}

export function draw(): ModelRef {
  return addDrawnModel(modelOf('a>b', NAMES), currentDataRef(now())!)
}

export async function search(): Promise<void> {
  startSearch()
  await endSearch()
}

export function ranked(runId: number, index = 0): ModelRef {
  return { kind: 'ranked', runId, index }
}
