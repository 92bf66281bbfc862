import { searchAuto } from './auto.ts'
import { searchBestFirst } from './papers/best-first/index.ts'
import { searchExact } from './exact/index.ts'
import { searchFbd } from './papers/fbd/index.ts'
import type { Method } from './method.ts'
import type { MethodName } from './options.ts'
import { searchOrder } from './order/index.ts'
import { searchStepwise } from './papers/stepwise.ts'

/** Every search method, by name. */
export const methods: Record<MethodName, Method> = {
  auto: searchAuto,
  exact: searchExact,
  order: searchOrder,
  'best-first': searchBestFirst,
  fbd: searchFbd,
  stepwise: searchStepwise,
}
