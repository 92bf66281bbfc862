import { prepare } from '#shared/data/prepare.ts'
import { sampleNamed } from '#shared/present/samples/index.ts'

/** The simulated sweep, prepared: it has a category, a curve and a product among its terms. */
export function curvedData() {
  const { source, settings, knowledge } = sampleNamed('sweep').load()
  return { data: prepare(source, settings, knowledge).summary, knowledge }
}
