import type { Picture } from '#shared/present/diagram/picture.ts'
import { typeface } from '#shared/present/diagram/typeface.ts'
import type { DiagramModel } from '#shared/present/diagram/model-figure.ts'
import { diagramSvg } from '#shared/present/diagram/svg.ts'
import { onScreenPicture } from '../diagram/on-screen.ts'
import { useStore } from '../state/store.ts'

/** Enough for print, as far as a canvas allows. */
const PNG_SCALE = 3
const MOST_PIXELS = 50_000_000
const MOST_SIDE = 16_000

/** The diagram on screen; on a page without one, the model's as it would be shown. */
export async function pictureOf(model: DiagramModel, name: string): Promise<Picture> {
  const onScreen = await onScreenPicture()
  if (onScreen) return onScreen
  const svg = diagramSvg({
    ...useStore.getState().view,
    ...model,
    title: `Path diagram of ${name}`,
    font: await typeface(),
  })
  const [width, height] = [/ width="(\d+)"/, / height="(\d+)"/].map((pattern) =>
    Number(pattern.exec(svg)![1]),
  )
  return { svg, width, height }
}

export async function pngOf({ svg, width, height }: Picture): Promise<Uint8Array<ArrayBuffer>> {
  const scale = Math.min(
    PNG_SCALE,
    Math.sqrt(MOST_PIXELS / (width * height)),
    MOST_SIDE / Math.max(width, height),
  )
  const image = new Image()
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`
  await image.decode()
  const canvas = new OffscreenCanvas(Math.ceil(scale * width), Math.ceil(scale * height))
  canvas.getContext('2d')!.drawImage(image, 0, 0, canvas.width, canvas.height)
  return new Uint8Array(await (await canvas.convertToBlob({ type: 'image/png' })).arrayBuffer())
}

/** A page of just the picture's size, which prints as vectors. */
export function pageOf({ svg, width, height }: Picture): string {
  const style = `@page { size: ${width}px ${height + 1}px; margin: 0 } body { margin: 0 } svg { display: block }`
  return `<!doctype html><html><head><meta charset="utf-8"><title>Path diagram</title><style>${style}</style></head><body>${svg}</body></html>`
}
