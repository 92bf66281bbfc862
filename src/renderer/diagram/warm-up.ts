import { layOut } from '#shared/diagram/layout.ts'
import { figureOf } from '#shared/diagram/model-figure.ts'
import { sceneOf } from '#shared/diagram/scene.ts'
import type { Arc } from '#shared/model/model.ts'

/** Lays out a small model while the window is idle, so that the first real one runs compiled code. */
export function warmUpLayout(): void {
  const arcs = 'ac bc ad cd be ce de ae'.split(' ').map(([from, to]): Arc => ({ from, to, kind: 'cause' }))
  const figure = figureOf({ arcs, outcomes: ['e'] })
  sceneOf(figure, layOut(figure))
}
