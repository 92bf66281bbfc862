/** What the view on screen offers for export. Where it says nothing, that is the Models page's model, or in the Lab none. */
import { useEffect } from 'react'
import { create } from 'zustand'
import type { Model } from '#shared/graph/model.ts'
import type { DiagramModel } from '#shared/present/diagram/model-figure.ts'
import type { ModelRef } from '#shared/present/workspace.ts'

/** A true model of the Lab. No data were fitted to it, so it has a diagram and arcs, and no results. */
export interface Truth {
  model: Model
  diagram: DiagramModel
}

export interface Offer {
  models: ModelRef[]
  truth?: Truth
}

export const useOffer = create<{ offer?: Offer }>(() => ({}))

/** It holds for as long as the component is mounted. Memoise it. */
export function useOffered(offer: Offer): void {
  useEffect(() => {
    useOffer.setState({ offer })
    return () => useOffer.setState({ offer: undefined })
  }, [offer])
}
