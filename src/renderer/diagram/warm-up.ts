import { figureOf } from '#shared/present/diagram/model-figure.ts'
import { sceneOf } from '#shared/present/diagram/scene.ts'
import type { Arc } from '#shared/graph/model.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { layOutLater } from './layout-thread.ts'

const SIZES = [10, 20, 14]
const ARC_CHANCE = 0.3

/** Lays out and routes made-up models while the window is idle, so that the first real one runs compiled code. */
export async function warmUpDiagrams(): Promise<void> {
  const { uniform } = randomSource(1)
  for (const size of SIZES) {
    const names = Array.from({ length: size }, (_, at) => `v${at}`)
    const arcs = names.flatMap((to, at) =>
      names
        .slice(0, at)
        .flatMap((from): Arc[] => (uniform() < ARC_CHANCE ? [{ from, to, kind: 'cause' }] : [])),
    )
    const bare = figureOf({ arcs, outcomes: names.slice(-1) })
    const figure = { ...bare, arcs: bare.arcs.map((arc) => ({ ...arc, label: '+0.50' })) }
    const layout = await layOutLater(figure)
    await new Promise((idle) => requestIdleCallback(idle))
    sceneOf(figure, layout)
  }
}
