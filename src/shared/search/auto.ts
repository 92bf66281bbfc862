import { searchExact } from './exact/index.ts'
import type { Method } from './method.ts'

export const searchAuto: Method = async (problem, options, work) => {
  return { ...(await searchExact(problem, options, work)), stages: ['exact'] }
}
