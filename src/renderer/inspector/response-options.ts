import { areaY, dot, line, type Markish, type PlotOptions, ruleX } from '@observablehq/plot'
import { type DataPoint, type Response, type ResponseLine, settingText } from '#shared/fit/response.ts'
import { LINE_DASHES, notableEnds } from '#shared/present/best-setting.ts'
import { ordinary, wildMarks } from '../ui/wild.tsx'

const COLOURS = ['--positive', '--negative', '--accent', '--text', '--diagram-changed', '--muted']
const POSITION = { x: 'x', y: 'y' }
/** A band is cut off this share of the plot's range beyond it: one without bounds would flatten everything else. */
const BAND_REACH = 0.2
/** The lines of an interaction stand up to this many pixels apart at each level, so that their intervals do not overlap. */
const DODGE = 4
const DODGE_ROOM = 130

export function lineColour(index: number, lines: number): string {
  return `var(${lines > 1 ? COLOURS[index % COLOURS.length] : '--accent'})`
}

/** A response with its band, over the rows. With `at`, it is the small plot under a slider: a rule at that value, and no rows. */
export function responseOptions(response: Response, at?: number): PlotOptions {
  const { from, yLabel, chance, levels, logScale, lines } = response
  const bounded = bandCutter(response)
  const slanted = levels !== undefined && levels.join('').length > 32
  const x: PlotOptions['x'] = levels
    ? {
        type: 'point',
        tickFormat: (value: number) => shortened(settingText(value, levels)),
        tickRotate: slanted ? -55 : 0,
      }
    : {
        type: logScale ? 'log' : 'linear',
        ticks: logScale ? 3 : 4,
        inset: 6,
        tickFormat: logScale ? '~g' : undefined,
      }
  return {
    height: at === undefined ? (slanted ? 270 : 210) : 160,
    marginLeft: slanted ? 56 : 46,
    marginBottom: slanted ? 96 : 36,
    x: {
      ...x,
      label: slanted ? null : logScale ? `${from} (log scale)` : from,
      labelAnchor: 'center',
      labelArrow: 'none',
    },
    y: {
      label: yLabel,
      labelArrow: 'none',
      ticks: 5,
      grid: true,
      nice: true,
      tickFormat: chance ? '.0%' : undefined,
    },
    marks: [
      at === undefined
        ? [
            lines.map(({ points }, index) =>
              dot(ordinary(points), {
                ...POSITION,
                dx: dodge(response, index),
                r: 1.8,
                fill: lines.length > 1 ? lineColour(index, lines.length) : 'var(--muted)',
                fillOpacity: 0.28,
              }),
            ),
            wildMarks(plottedRows(response)),
          ]
        : ruleX([at], { stroke: 'var(--text)', strokeDasharray: '3 3' }),
      lines.map((one, index) => lineMarks(response, bounded(one), index)),
    ],
  }
}

/** Each row once, counting from 1. */
export function plottedRows({ lines }: Response): DataPoint[] {
  const rows = lines.flatMap(({ points }) => points.map((point) => ({ ...point, row: point.row + 1 })))
  return [...new Map(rows.map((point) => [point.row, point])).values()]
}

function bandCutter({ lines }: Response): (line: ResponseLine) => ResponseLine {
  const heights = lines.flatMap(({ curve, points }) => [...curve, ...ordinary(points)].map(({ y }) => y))
  const [least, greatest] = [Math.min(...heights), Math.max(...heights)]
  const reach = BAND_REACH * (greatest - least)
  const cut = (end: number | null): number | null =>
    end === null ? null : Math.max(least - reach, Math.min(greatest + reach, end))
  return (one) => ({
    ...one,
    curve: one.curve.map((point) => ({ ...point, lower: cut(point.lower), upper: cut(point.upper) })),
  })
}

function lineMarks(response: Response, one: ResponseLine, index: number): Markish {
  const { levels, lines } = response
  const colour = lineColour(index, lines.length)
  const dx = dodge(response, index)
  const stroke = { ...POSITION, dx, stroke: colour, strokeDasharray: LINE_DASHES[index] }
  const band = { x: 'x', y1: 'lower', y2: 'upper', className: 'band' }
  const ends = notableEnds(response, one).map((end) => one[end])
  const ring = { ...POSITION, dx, r: 3.5, fill: 'var(--surface)', stroke: colour, strokeWidth: 2 }
  if (!levels)
    return [
      areaY(one.curve, { ...band, fill: colour, fillOpacity: 0.18 }),
      line(one.curve, { ...stroke, strokeWidth: 2 }),
      dot(
        ends.filter(({ interior }) => interior),
        ring,
      ),
    ]
  return [
    lines.length > 1 ? line(one.curve, { ...stroke, strokeWidth: 1.5 }) : null,
    ruleX(one.curve, { ...band, dx, stroke: colour, strokeWidth: 2 }),
    dot(one.curve, { ...POSITION, dx, r: 3.5, fill: colour, stroke: 'var(--surface)', strokeWidth: 1 }),
  ]
}

function dodge({ levels, lines }: Response, index: number): number {
  return levels
    ? Math.min(DODGE, DODGE_ROOM / (levels.length * lines.length)) * (index - (lines.length - 1) / 2)
    : 0
}

/** Long levels often share their start, so both ends are kept. */
function shortened(label: string): string {
  return label.length > 14 ? `${label.slice(0, 7)}…${label.slice(-6)}` : label
}
