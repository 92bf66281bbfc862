import { sampleNamed } from '#shared/present/samples/index.ts'
import { prepare } from '#shared/search/prepare.ts'
import type { PlottedLine } from '#shared/fit/response.ts'
import { leastOf } from '#shared/numeric/least.ts'

/** The simulated sweep, prepared: it has a category, a curve and an interaction. */
export function curvedData(linear = false) {
  const { source, settings, knowledge } = sampleNamed('sweep').load()
  return { prepared: prepare(source, { ...settings, linear }, knowledge), knowledge }
}

/** The lowest and highest points of a response's line. */
export function extremesOf({ curve }: PlottedLine) {
  return { lowest: leastOf(curve, ({ y }) => y), highest: leastOf(curve, ({ y }) => -y) }
}
