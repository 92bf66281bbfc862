/** The answers' scatter plots, in the form in which response curves are drawn. */
import type { Advice } from '../../analysis/answers/choose/best.ts'
import type { Trust } from '../../analysis/answers/forecast.ts'
import { profileOf } from '../../data/columns/profile.ts'
import { inSpreadSample } from '../../data/columns/rows.ts'
import { isWide, type Plotted } from '../../fit/response.ts'
import type { Predictions } from '../../analysis/answers/predict.ts'

const MOST_POINTS = 600

function spanOf(values: readonly number[]): { min: number; max: number; wide: boolean } {
  const { min, max } = profileOf(Float64Array.from(values))
  return { min, max, wide: isWide(min, max) }
}

/** Results against their predictions, with the line on which they would be equal. */
export function agreementPlot({ label, points }: Pick<Trust, 'label' | 'points'>): Plotted {
  const shown = points.filter((_, at) => inSpreadSample(at, MOST_POINTS / points.length))
  const { min, max, wide } = spanOf(
    shown.flatMap(({ predicted, actual, wild }) => (wild ? [] : [predicted, actual])),
  )
  return {
    from: 'predicted',
    logScale: wide,
    logHeights: wide,
    chance: false,
    yLabel: `actual ${label.replace(/^chance of /, '')}`,
    lines: [
      {
        label: '',
        curve: [min, max].map((x) => ({ x, y: x, lower: null, upper: null })),
        points: shown.map(({ row, predicted, actual, wild }) => ({
          row,
          x: Math.min(max, Math.max(min, predicted)),
          y: actual,
          wild,
        })),
      },
    ],
  }
}

/** The same for runs of another file. */
export function checkPlot({ runs }: Predictions, label: string): Plotted {
  const points = runs.flatMap(({ row, predicted }) =>
    predicted.flatMap(({ outcome, value, actual }) =>
      outcome === label && actual !== undefined ? { row, predicted: value, actual } : [],
    ),
  )
  return agreementPlot({ label, points })
}

/** The expected trade-off between the first two goals, over the runs. */
export function frontPlot({ goals, trust, tradeOffs, cloud, best }: Advice): Plotted | undefined {
  if (!cloud || !best || tradeOffs.length === 0) return undefined
  const [x, y] = [...goals.keys()].filter((at) => goals[at].better)
  const [across, up] = [x, y].map((at) => `${trust[at].label} (${goals[at].better} is better)`)
  const curve = tradeOffs
    .map(({ predicted }) => ({ x: predicted[x].value, y: predicted[y].value, lower: null, upper: null }))
    .sort((one, other) => one.x - other.x)
  return {
    from: across,
    stepped: true,
    logScale: spanOf([...cloud, ...curve].map((point) => point.x)).wide,
    logHeights: spanOf([...cloud, ...curve].map((point) => point.y)).wide,
    chance: false,
    yLabel: up,
    lines: [
      {
        label: '',
        curve,
        points: cloud,
        rings: [{ x: best.predicted[x].value, y: best.predicted[y].value }],
      },
    ],
  }
}

export const FRONT_NOTE =
  'Small dots are runs. Large ones are the configurations that no other is expected to beat on both, and the ring marks the one advised.'
