import { sampleNamed } from '#shared/present/samples/index.ts'
import { prepare } from '#shared/search/prepare.ts'

/** The simulated sweep, prepared: it has a category, a curve and an interaction. */
export function curvedData(linear = false) {
  const { source, settings, knowledge } = sampleNamed('sweep').load()
  return { prepared: prepare(source, { ...settings, linear }, knowledge), knowledge }
}
