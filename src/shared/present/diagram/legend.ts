import { straight } from './curve.ts'
import type { Figure, FigureArc, FigureVariable, Icon, Tone } from './figure.ts'
import { arcShape, boxShape, iconShape, type Palette, type Shape, tagShape, tagWidth } from './shapes.ts'
import { type Tag, TAGS } from './tags.ts'

export interface LegendEntry {
  text: string
  /** A line of explanation, for hover and focus. */
  meaning: string
  /** Drawn around the origin, `width` wide and at most 16 high. */
  swatch: Shape
  width: number
}

type Mark = Pick<LegendEntry, 'text' | 'meaning'> &
  (
    | { line: Partial<FigureArc>; on(arc: FigureArc): unknown }
    | { icon: Icon }
    | { tag: Tag }
    | { box: Pick<FigureVariable, 'role' | 'apart'> }
  )

function toned(tone: Tone, text: string, meaning: string): Mark {
  return { text, meaning, line: { tone }, on: (arc) => arc.tone === tone }
}

const JOINT = 'The label is its joint strength, which has no sign.'

const MARKS: Mark[] = [
  toned(
    'positive',
    'Raises (+)',
    'More of the cause gives more of the effect. A wider arc is a stronger one.',
  ),
  toned(
    'negative',
    'Lowers (−)',
    'More of the cause gives less of the effect. A wider arc is a stronger one.',
  ),
  toned('added', 'Added', 'The first model lacks this arc.'),
  toned('removed', 'Removed', 'Only the first model has this arc.'),
  toned(
    'changed',
    'Reversed or changed',
    'Its direction, kind or form differs, or its standardised size by 0.05 or more.',
  ),
  toned('unchanged', 'Unchanged', 'Both models have this arc, at much the same size.'),
  { icon: 'curve', text: 'Curved', meaning: `The effect is not a straight line. ${JOINT}` },
  { icon: 'interaction', text: 'Interacts', meaning: `The effect depends on another cause. ${JOINT}` },
  { icon: 'category', text: 'Category', meaning: `The levels differ in their effect. ${JOINT}` },
  {
    text: 'Tentative direction',
    meaning: 'Nothing is set and there are no tiers, so the direction rests on the data alone.',
    line: { head: 'open' },
    on: ({ head, undecided, lacking }) => head === 'open' && !undecided && !lacking,
  },
  {
    text: 'Direction undecided',
    meaning: 'The two are linked, but the data and the knowledge do not say which causes which.',
    line: { undecided: true, head: 'none' },
    on: ({ undecided }) => undecided,
  },
  {
    text: 'Close call',
    meaning:
      'Its probability is under 90%: other models that fit the data lack this arc or draw it otherwise.',
    line: { faint: true },
    on: ({ faint }) => faint,
  },
  {
    text: 'Not in this model',
    meaning: 'Other models that fit the data have this link. The label is its probability.',
    line: { lacking: true, tone: 'quiet', strength: 0, head: 'none' },
    on: ({ lacking }) => lacking,
  },
  {
    text: 'Or a hidden cause',
    meaning: 'Something unmeasured that drives both would fit the data equally well.',
    line: { mayBeHidden: true },
    on: ({ mayBeHidden }) => mayBeHidden,
  },
  {
    text: 'Correlated',
    meaning: 'The two vary together, or something unmeasured drives both. Neither causes the other.',
    line: { kind: 'correlation', tone: 'quiet', head: 'solid' },
    on: ({ kind }) => kind === 'correlation',
  },
  {
    icon: 'lock',
    text: 'Required',
    meaning: 'Your knowledge requires this arc, or a computed column’s formula does.',
  },
  { icon: 'warning', text: 'Breaks your knowledge', meaning: 'Your knowledge rules this arc out.' },
  { box: { role: 'set' }, text: 'Set', meaning: 'You set this variable, so nothing causes it.' },
  {
    box: { role: 'outcome' },
    text: 'Outcome',
    meaning:
      'What you want to explain. R² is the share of a variable’s variance that its causes account for.',
  },
  {
    box: { role: 'measured', apart: true },
    text: 'No path found to an outcome',
    meaning: 'No path leads from it to an outcome. An effect may exist that these data are too few to show.',
  },
  ...Object.entries(TAGS).map(([tag, { text, meaning }]) => ({ tag: tag as Tag, text, meaning })),
]

/** Explains the marks that the figure uses, and no others. */
export function legendOf({ variables, arcs }: Figure, palette: Palette): LegendEntry[] {
  const head = arcs.some((arc) => arc.kind === 'cause' && arc.head === 'solid') ? 'solid' : 'open'
  return MARKS.flatMap(({ text, meaning, ...mark }) => {
    const entry = (used: boolean, width: number, swatch: Shape): LegendEntry[] =>
      used ? [{ text, meaning, width, swatch }] : []
    if ('icon' in mark)
      return entry(
        arcs.some(({ icons }) => icons.includes(mark.icon)),
        12,
        iconShape(mark.icon, { x: 0, y: 0 }, palette.unsigned),
      )
    if ('tag' in mark)
      return entry(
        variables.some(({ tags }) => tags?.includes(mark.tag)),
        tagWidth(mark.tag) + 2,
        tagShape(mark.tag, { x: 0, y: 0 }, palette),
      )
    if ('line' in mark) return entry(arcs.some(mark.on), 28, lineSwatch({ head, ...mark.line }, palette))
    const used = variables.some(({ role, apart }) => (mark.box.apart ? apart : role === mark.box.role))
    return entry(used, 20, boxShape({ ...mark.box, width: 18, height: 11 }, palette))
  })
}

function lineSwatch(style: Partial<FigureArc>, palette: Palette): Shape {
  const arc = { kind: 'cause', tone: 'unsigned', strength: 0.15, head: 'solid', ...style } as const
  const curve = straight({ x: -14, y: 0 }, { x: 14, y: 0 })
  if (arc.kind === 'correlation') curve.forEach((point, at) => (point.y = at % 3 ? -6 : 5))
  return arcShape(arc, [curve], palette)
}
