import type { Arc } from '../../graph/model.ts'
import { counted } from '../../text.ts'
import type { Tag } from './tags.ts'

/** What a diagram says, before any geometry. Models, overlays and the consensus are all drawn from one of these. */
export interface Figure {
  variables: FigureVariable[]
  arcs: FigureArc[]
  /** Variables that a focus leaves out. */
  omitted?: number
  /** Correlation arcs among settings that are left out. */
  folded?: number
}

export interface FigureVariable {
  name: string
  role: 'set' | 'measured' | 'outcome'
  /** A second line, such as R². */
  detail?: string
  /** Of two levels, the one that counts as 1: the signs of its arcs mean nothing without it. */
  level?: string
  tags?: Tag[]
  /** It has no path to an outcome. */
  apart?: boolean
}

export type Tone =
  'positive' | 'negative' | 'unsigned' | 'quiet' | 'added' | 'removed' | 'changed' | 'unchanged'
export type Icon = 'lock' | 'warning' | 'curve' | 'interaction' | 'category'

/** An arc between variables. */
export interface FigureArc extends Arc {
  tone: Tone
  /** From 0 to 1; sets the width. */
  strength: number
  /** The standardised coefficient, or the joint strength, of a fitted arc. */
  value?: number
  /** Empty for no text. */
  label: string
  icons: Icon[]
  /** Open where the direction is tentative, and none where nothing can be said of it. */
  head: 'solid' | 'open' | 'none'
  undecided?: boolean
  faint?: boolean
  /** A likely link that the model lacks. */
  lacking?: boolean
  mayBeHidden?: boolean
  /** A correlation of two settings, which is a fact of the design and no finding. */
  amongSettings?: boolean
  /** The arc and its marks in words, for a tooltip or a screen reader. */
  description: string
}

/** The arc says which of its variables comes first. */
export function isDirected({ kind, head }: FigureArc): boolean {
  return kind === 'cause' && head !== 'none'
}

export function withoutWeakArcs(figure: Figure, below: number): Figure {
  return below > 0 ? { ...figure, arcs: figure.arcs.filter(({ strength }) => strength >= below) } : figure
}

/** Up to this many correlations among settings are drawn like any other arc. */
export const FEW_CORRELATIONS = 3

/** Leaves out the correlations among settings, once there are more than a few. */
export function uncrowded(figure: Figure): Figure {
  const arcs = figure.arcs.filter(({ amongSettings }) => !amongSettings)
  const folded = figure.arcs.length - arcs.length
  return folded > FEW_CORRELATIONS ? { ...figure, arcs, folded } : figure
}

/** What the picture leaves out, as a sentence. Empty if it is whole. */
export function omissionsText({ omitted = 0, folded = 0 }: Pick<Figure, 'omitted' | 'folded'>): string {
  const parts = [
    omitted > 0 && counted(omitted, 'more variable'),
    folded > 0 && `${counted(folded, 'correlation')} among settings`,
  ].filter(Boolean)
  return parts.length > 0 ? `Not shown: ${parts.join(' and ')}.` : ''
}
