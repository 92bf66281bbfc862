import type { layOut, Layout } from '#shared/present/diagram/layout.ts'

let worker: Worker | undefined

/** `layOut`, off the page's thread. */
export function layOutLater(...request: Parameters<typeof layOut>): Promise<Layout> {
  const { port1, port2 } = new MessageChannel()
  worker ??= new Worker(new URL('./layout-worker.ts', import.meta.url))
  worker.postMessage(request, [port2])
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }: MessageEvent<Layout | Error>) => {
      port1.close()
      if (data instanceof Error) reject(data)
      else resolve(data)
    }
  })
}
