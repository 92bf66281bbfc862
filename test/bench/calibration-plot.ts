/** The manual's calibration plot, as an SVG document. */

interface Series {
  label: string
  points: { count: number; given: number; real: number }[]
}

const [LEFT, TOP, SIDE] = [56, 16, 320]
const STYLES = [
  ['#bd5408', '5 4'],
  ['#0c6e66', 'none'],
  ['#3b5bb5', '1.5 3'],
]
/** A band with fewer pairs says little. */
const LEAST_COUNT = 20

export function calibrationSvg(series: Series[]): string {
  const x = (share: number) => (LEFT + SIDE * share).toFixed(1)
  const y = (share: number) => (TOP + SIDE * (1 - share)).toFixed(1)
  const grid = [0, 0.25, 0.5, 0.75, 1].map(
    (share) =>
      `<path d="M${x(0)} ${y(share)}H${x(1)}M${x(share)} ${y(0)}V${y(1)}" stroke="#e4e7ea"/>` +
      `<text x="${x(share)}" y="${y(-0.055)}" text-anchor="middle">${share}</text>` +
      `<text x="${x(-0.025)}" y="${y(share - 0.013)}" text-anchor="end">${share}</text>`,
  )
  const lines = series.map(({ label, points }, at) => {
    const [colour, dashes] = STYLES[at]
    const shown = points.filter(({ count }) => count >= LEAST_COUNT)
    const key = 0.93 - 0.06 * at
    const path = `M${shown.map(({ given, real }) => `${x(given)} ${y(real)}`).join('L')}M${x(0.04)} ${y(key)}h28`
    return (
      `<path d="${path}" fill="none" stroke="${colour}" stroke-width="1.8" stroke-dasharray="${dashes}"/>` +
      shown
        .map(({ given, real }) => `<circle cx="${x(given)}" cy="${y(real)}" r="3.2" fill="${colour}"/>`)
        .join('') +
      `<text x="${x(0.15)}" y="${y(key - 0.013)}">${label}</text>`
    )
  })
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" width="396" height="384" font-family="sans-serif" font-size="12" fill="#1a1a1a">',
    '<title>The share of links that are true, against the probability that they were given</title>',
    '<rect width="396" height="384" fill="#fff"/>',
    ...grid,
    `<path d="M${x(0)} ${y(0)}L${x(1)} ${y(1)}" stroke="#8a929b"/>`,
    ...lines,
    `<text x="${x(0.5)}" y="${y(-0.12)}" text-anchor="middle">Probability given</text>`,
    `<text transform="translate(16 ${y(0.5)}) rotate(-90)" text-anchor="middle">Share that are true</text>`,
    '</svg>\n',
  ].join('\n')
}
