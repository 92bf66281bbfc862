/** Runs in a Web Worker: a layout takes several frames' time, which the page must not wait for. */
import { layOut } from '#shared/present/diagram/layout.ts'

addEventListener('message', ({ data, ports }: MessageEvent<Parameters<typeof layOut>>) => {
  try {
    ports[0].postMessage(layOut(...data))
  } catch (error) {
    ports[0].postMessage(error)
  }
})
