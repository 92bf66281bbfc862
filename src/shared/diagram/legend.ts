import { straight } from './curve.ts'
import type { Figure, FigureArc, FigureVariable, Icon, Tone } from './figure.ts'
import { arcShape, boxShape, iconShape, type Palette, type Shape, shape } from './shapes.ts'

export interface LegendEntry {
  text: string
  /** A line of explanation, for hover and focus. */
  meaning: string
  /** Drawn around the origin, `width` wide and at most 16 high. */
  swatch: Shape
  width: number
}

/** Explains the marks that the figure uses, and no others. */
export function legendOf({ variables, arcs }: Figure, palette: Palette): LegendEntry[] {
  const entries: LegendEntry[] = []
  const causes = arcs.filter(({ kind }) => kind === 'cause')
  const line = (used: boolean, style: Partial<FigureArc>, text: string, meaning: string): void => {
    if (!used) return
    const arc = { kind: 'cause', tone: 'unsigned', strength: 0.18, head: 'solid', ...style } as const
    const [start, end] = [
      { x: -14, y: 0 },
      { x: 14, y: 0 },
    ]
    const curve = straight(start, end)
    if (arc.kind === 'correlation') curve.forEach((point, at) => (point.y = at % 3 ? -6 : 5))
    entries.push({ text, meaning, width: 28, swatch: arcShape(arc, [curve], palette) })
  }
  const icon = (name: Icon, tone: Tone, text: string, meaning: string): void => {
    if (arcs.some(({ icons }) => icons.includes(name)))
      entries.push({ text, meaning, width: 12, swatch: iconShape(name, { x: 0, y: 0 }, palette[tone]) })
  }
  const box = (style: Pick<FigureVariable, 'role' | 'apart'>, text: string, meaning: string): void => {
    const used = variables.some(({ role, apart }) => (style.apart ? apart : role === style.role))
    const swatch = shape('g', {}, [boxShape({ ...style, width: 18, height: 11 }, palette)])
    if (used) entries.push({ text, meaning, width: 20, swatch })
  }
  const any = (test: (arc: FigureArc) => unknown): boolean => causes.some(test)
  const head = any((arc) => arc.head === 'solid') ? 'solid' : 'open'

  line(
    any(({ tone }) => tone === 'positive'),
    { tone: 'positive', head },
    'Raises (+)',
    'More of the cause gives more of the effect. A wider arc is a stronger one.',
  )
  line(
    any(({ tone }) => tone === 'negative'),
    { tone: 'negative', head },
    'Lowers (−)',
    'More of the cause gives less of the effect. A wider arc is a stronger one.',
  )
  icon('plus', 'added', 'Added', 'The first model lacks this arc.')
  icon('minus', 'removed', 'Removed', 'The first model has this arc and the other does not.')
  icon('reverse', 'changed', 'Reversed', 'The first model points this arc the other way.')
  icon(
    'delta',
    'changed',
    'Changed',
    'The arc is of another kind or form, or its standardised size differs by 0.05 or more.',
  )
  icon(
    'curve',
    'unsigned',
    'Curved',
    'The effect is not a straight line. The label is its joint strength, which has no sign.',
  )
  icon(
    'interaction',
    'unsigned',
    'Interacts',
    'The effect depends on another setting. The label is its joint strength, which has no sign.',
  )
  icon(
    'category',
    'unsigned',
    'Category',
    'The levels differ in their effect. The label is their joint strength, which has no sign.',
  )
  line(
    any((arc) => arc.head === 'open' && !arc.undecided),
    { head: 'open' },
    'Tentative direction',
    'Nothing is set and there are no tiers, so the direction rests on the data alone.',
  )
  line(
    any(({ undecided }) => undecided),
    { undecided: true, head: 'none' },
    'Direction undecided',
    'The two are linked, but the data and the knowledge do not say which causes which.',
  )
  line(
    arcs.some(({ faint, tone }) => faint && tone !== 'removed'),
    { faint: true, head },
    'Close call (?)',
    'A model that is nearly as good lacks this arc or reverses it.',
  )
  line(
    any(({ mayBeHidden }) => mayBeHidden),
    { mayBeHidden: true, head },
    'Or a hidden cause',
    'Something unmeasured that drives both would fit the data equally well.',
  )
  line(
    arcs.length > causes.length,
    { kind: 'correlation', tone: 'quiet', strength: 0 },
    'Correlated',
    'The two vary together, or something unmeasured drives both. Neither causes the other.',
  )
  icon('lock', 'unsigned', 'Required', 'Your knowledge requires this arc.')
  icon(
    'warning',
    'unsigned',
    'Breaks your knowledge',
    'The model has this arc, and your knowledge rules it out.',
  )
  box({ role: 'set' }, 'Set', 'You set this variable, so nothing causes it.')
  box(
    { role: 'outcome' },
    'Outcome',
    'What you want to explain. R² is the share of its variance that its causes account for.',
  )
  box(
    { role: 'measured', apart: true },
    'No effect found',
    'No path leads from it to an outcome. An effect may exist that these data are too few to show.',
  )
  return entries
}
