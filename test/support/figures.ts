import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Figure, FigureArc } from '#shared/present/diagram/figure.ts'
import { withApart } from '#shared/present/diagram/focus.ts'
import { randomSource } from '#shared/numeric/random.ts'
import { randomProblem } from '#shared/analysis/simulate/random-model.ts'
import { signed } from '#shared/text.ts'

const AWKWARD_NAMES = [
  'config.optimizer.learning_rate_at_warmup',
  'WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW',
  '消火活動の開始から鎮火までの経過時間',
  '__proto__',
  '<b>R&D "spend"</b>',
]

/** A random acyclic figure with every kind of mark. `degree` is the mean number of arcs at a variable. */
export function randomFigure(size: number, degree: number, seed: number, awkward = false): Figure {
  const random = randomSource(seed)
  const chance = (share: number) => random.uniform() < share
  const names = Array.from(
    { length: size },
    (_, at) => (awkward && chance(0.5) && AWKWARD_NAMES[at]) || `x${random.integer(1000)}_${at}`,
  )
  const outcomes = random.integer(3)
  const set = random.integer(Math.min(5, size))
  const roleOf = (at: number) => (at >= size - outcomes ? 'outcome' : at < set ? 'set' : 'measured')
  const arcs: FigureArc[] = []
  for (let to = 0; to < size; to++)
    for (let from = 0; from < to; from++) {
      if (!chance(degree / (size - 1))) continue
      const cause = roleOf(from) !== 'outcome' && roleOf(to) !== 'set' && chance(0.92)
      const undecided = cause && roleOf(from) === 'measured' && roleOf(to) === 'measured' && chance(0.15)
      const value = 1.6 * random.uniform() - 0.8
      arcs.push({
        from: names[from],
        to: names[to],
        kind: cause ? 'cause' : 'correlation',
        tone: !cause ? 'quiet' : value < 0 ? 'negative' : 'positive',
        strength: Math.abs(value),
        label: signed(value),
        icons: chance(0.1) ? ['lock', 'curve'] : [],
        head: undecided ? 'none' : 'solid',
        undecided,
        mayBeHidden: cause && chance(0.1),
        description: '',
      })
    }
  return withApart({
    variables: names.map((name, at) => ({ name, role: roleOf(at), detail: 'R² 0.50' })),
    arcs,
  })
}

/** A searched session of simulated data, whose outcome is the variable with the most causes and no effects. */
export function wideSession(path: string, variables: number, degree: number): string {
  const { names, columns, truth } = randomProblem(variables, degree, Math.max(400, 1.5 * variables), 1)
  const causesOf = (name: string) => truth.arcs.filter(({ to }) => to === name).length
  const [outcome] = names
    .filter((name) => !truth.arcs.some(({ from }) => from === name))
    .sort((a, b) => causesOf(b) - causesOf(a))
  const rows = Array.from(columns[0], (_, row) => columns.map((column) => column[row].toFixed(4)))
  writeFileSync(`${path}.csv`, [names, ...rows].join('\n'))
  const flags = [
    '--outcome',
    outcome,
    '--method',
    'order',
    '--restarts',
    '0',
    '--top',
    '3',
    '--session',
    path,
  ]
  execFileSync(
    process.execPath,
    [resolve(import.meta.dirname, '../../out/main/cli.js'), 'search', `${path}.csv`, ...flags],
    { stdio: ['ignore', 'ignore', 'pipe'] },
  )
  return outcome
}
