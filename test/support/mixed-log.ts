import type { Table } from '#shared/data/source/source.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { modelOf } from './models.ts'
import { rolesOf, settingsOf, tableOf } from './tables.ts'

const MACHINES = 24
const PLAN_EFFECTS = { eager: 0, lazy: 1.5, mixed: -1 }

/**
 * Runs on several machines, each with an intercept of its own. `dose` acts along a curve and through the yes or no
 * `stalled`, `plan` is a category, and `idle` does nothing. Where `site` is "south", stalling adds `shift` more.
 */
export function mixedTable(rows = 480, shift = 0, seed = 1): Table {
  const random = randomSource(seed)
  const intercepts = Array.from({ length: MACHINES }, () => 0.7 * random.normal())
  return tableOf(rows, (row) => {
    const dose = 4 * random.uniform() - 2
    const [plan, effect] = Object.entries(PLAN_EFFECTS)[random.integer(3)]
    const stalled = random.uniform() < 1 / (1 + Math.exp(-1.2 * dose))
    const south = row % 2 === 1
    const signal = dose ** 2 + effect + (stalled ? 2 + (south ? shift : 0) : 0)
    return {
      machine: `m${row % MACHINES}`,
      site: south ? 'south' : 'north',
      dose,
      plan,
      idle: random.normal(),
      stalled: stalled ? 'yes' : 'no',
      y: signal + intercepts[row % MACHINES] + 0.5 * random.normal(),
    }
  })
}

export const MIXED_SETTINGS = settingsOf({
  unit: { column: 'machine' },
  columns: [{ column: 'site', use: 'ignored' }],
})
export const MIXED_KNOWLEDGE = rolesOf(['dose', 'plan', 'idle'], 'y')
export const MIXED_ARCS = 'dose>stalled dose>y plan>y stalled>y'

/** A model over all the log's variables. */
export const mixedModel = (text = MIXED_ARCS) => modelOf(text, ['dose', 'plan', 'idle', 'stalled', 'y'])
