import type { StudyResult } from '#shared/analysis/simulate/studies/index.ts'
import { summaryTable } from '#shared/analysis/simulate/studies/tables.ts'
import type { Bench } from './bench.ts'

export const title = 'The papers’ studies, reconstructed'

/** No method was tuned on these five seeds. Leave it so: try changes on others. */
const SEEDS = ['--seed', '9001', '--seeds', '5']

export function run(bench: Bench): void {
  const study = (name: string, needed: string) => {
    const methods = bench.full ? [] : ['--method', needed]
    const { stdout } = bench.sewall(['study', name, ...SEEDS, ...methods, '--json'])
    const result: StudyResult = JSON.parse(stdout).studies[0]
    const { header, rows } = summaryTable(result)
    bench.table(
      header.map(({ label }) => label),
      rows.map(({ cells }) => cells),
    )
    return (method: string) => result.methods.find((figures) => figures.method === method)!
  }
  const atLeast = (what: string, share: number | null, bound: number) =>
    bench.target(what, 100 * share!, { atLeast: bound, unit: '%' })

  const hidden = study('hidden-causes', 'auto,fbd')
  atLeast('Hidden causes, auto: true causes kept', hidden('auto').causesKept, 94)
  atLeast('Hidden causes, auto: decoys rejected', hidden('auto').decoysRejected, 92)
  atLeast('Hidden causes, fbd: true causes kept', hidden('fbd').causesKept, 88)
  atLeast('Hidden causes, fbd: decoys rejected', hidden('fbd').decoysRejected, 82)

  const four = study('four-variables', 'auto,best-first')
  bench.target('Four variables, auto: true class in the first ten, of 240', 240 * four('auto').inFirstTen!, {
    atLeast: 218,
  })
  bench.target('Four variables, auto: true class first, of 240', 240 * four('auto').first!, { atLeast: 115 })
  bench.target('Four variables, best-first: true model met, of 240', 240 * four('best-first').found!, {
    atLeast: 110,
  })

  const control = study('nothing-hidden', 'auto')
  bench.target('Nothing hidden, auto: a false hidden cause', 100 * control('auto').withCorrelation!, {
    atMost: 10,
    unit: '%',
  })
}
