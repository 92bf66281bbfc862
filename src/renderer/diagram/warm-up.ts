import { figureOf } from '#shared/present/diagram/model-figure.ts'
import { sceneOf } from '#shared/present/diagram/scene.ts'
import type { Arc } from '#shared/graph/model.ts'
import { layOutLater } from './layout-thread.ts'

const PAIRS =
  'ac bc ad cd be ce de ae ef bg cg fh gh di ei hj ij aj fk gk jl kl hl bm im lm af ck dh bj el gm'

/** Lays out and routes a made-up model while the window is idle, so that the first real one runs compiled code. */
export async function warmUpDiagrams(): Promise<void> {
  const arcs = PAIRS.split(' ').map(([from, to]): Arc => ({ from, to, kind: 'cause' }))
  const figure = figureOf({ arcs, outcomes: ['m'] })
  const layout = await layOutLater(figure)
  for (let round = 0; round < 3; round++) requestIdleCallback(() => sceneOf(figure, layout))
}
