import { listed, significant } from '../text.ts'
import { type Response, type ResponseLine, type ResponseRequest, settingText } from '../fit/response.ts'

/** Each line of a plot has its own dashes, so that colour carries nothing alone. */
export const LINE_DASHES = [undefined, '6 4', '2 4', '9 4 2 4', '13 5', '1 6']

/** The ends to point out: the better one, or a sweet spot, or else both. */
export function notableEnds({ aim }: Response, line: ResponseLine): ('lowest' | 'highest')[] {
  const both = ['lowest', 'highest'] as const
  const inner = both.filter((end) => line[end].interior)
  return aim ? [aim] : inner.length === 1 ? inner : [...both]
}

/** "latency", or "the chance of state = failed". */
export function responseName({ to, level, chance }: Response): string {
  return chance ? `the chance of ${to}${level === undefined ? '' : ` = ${level}`}` : to
}

/** Where the response is best within the tested range: one sentence for each line, or one if they agree. */
export function responseSentences(response: Response): string[] {
  const { from, by, levels, lines } = response
  const to = responseName(response)
  const clause = (line: ResponseLine, withValue: boolean): string =>
    listed(
      notableEnds(response, line).map((end) => {
        const { x, y, interior, tested } = line[end]
        const [setting, tried] = [x, tested].map((value) => settingText(value, levels))
        const where = interior
          ? `near ${from} = ${setting}${tried === setting ? '' : ` (the best value tested is ${tried})`}`
          : `at ${from} = ${setting}`
        return `${end}${withValue ? ` (${significant(y, 3)})` : ''} ${where}`
      }),
    )
  const trends = new Set(
    lines.map(({ lowest, highest }) =>
      lowest.interior || highest.interior ? 0 : Math.sign(highest.x - lowest.x),
    ),
  )
  const [trend] = trends
  if (by !== undefined && !levels && !response.aim && trends.size === 1 && trend !== 0)
    return [
      `In the tested range, ${to} ${trend > 0 ? 'rises' : 'falls'} with ${from}; by how much depends on ${by}.`,
    ]
  if (by === undefined)
    return lines.map(
      (line) => `In the tested range, ${to}${line.label && ` = ${line.label}`} is ${clause(line, true)}.`,
    )
  if (new Set(lines.map((line) => clause(line, false))).size === 1)
    return [`In the tested range, ${to} is ${clause(lines[0], false)}; by how much depends on ${by}.`]
  return lines.map((line) => `Where ${by} is ${line.label}, ${to} is ${clause(line, true)}.`)
}

/** A response without its curve and points. */
export interface BestSetting extends ResponseRequest, Pick<Response, 'levels' | 'averagedOver'> {
  lines: Pick<ResponseLine, 'label' | 'lowest' | 'highest'>[]
  sentences: string[]
}

export function bestSettingOf(response: Response): BestSetting {
  const { from, to, by, level, levels, averagedOver } = response
  const lines = response.lines.map(({ label, lowest, highest }) => ({ label, lowest, highest }))
  return { from, to, by, level, levels, averagedOver, lines, sentences: responseSentences(response) }
}
