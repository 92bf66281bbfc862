/** Runs in a Web Worker: a layout takes several frames' time, which the page must not wait for. */
import { layOut } from '#shared/diagram/layout.ts'
import { figureOf } from '#shared/diagram/model-figure.ts'
import type { Arc } from '#shared/model/model.ts'

addEventListener('message', ({ data, ports }: MessageEvent<Parameters<typeof layOut>>) => {
  try {
    ports[0].postMessage(layOut(...data))
  } catch (error) {
    ports[0].postMessage(error)
  }
})

// A small model first, so that a real one runs compiled code.
const arcs = 'ac bc ad cd be ce de ae'.split(' ').map(([from, to]): Arc => ({ from, to, kind: 'cause' }))
layOut(figureOf({ arcs, outcomes: ['e'] }))
