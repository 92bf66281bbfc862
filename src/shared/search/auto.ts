import { searchExact } from './exact/index.ts'
import { searchHidden } from './hidden/index.ts'
import type { Method } from './method.ts'

export const searchAuto: Method = async (problem, options, work) => {
  const first = await searchExact(problem, options, work)
  return { ...(await searchHidden(problem, first, options, work)), stages: ['exact', 'hidden'] }
}
