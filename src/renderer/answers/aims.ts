import { type Aims, aimsSchema } from '#shared/analysis/answers/aims.ts'
import { currentDataSet, editDataSet } from '../state/data-sets.ts'
import { useStore } from '../state/store.ts'

const USUAL_AIMS = aimsSchema.parse({})

export function useAims(): Aims {
  return useStore((state) => currentDataSet(state)?.aims ?? USUAL_AIMS)
}

export function editAims(label: string, change: (aims: Aims) => Partial<Aims>): void {
  editDataSet(label, ({ aims = USUAL_AIMS }) => ({ aims: { ...aims, ...change(aims) } }))
}
