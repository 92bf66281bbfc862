import type { Arc } from '../../graph/model.ts'

/** What a diagram says, before any geometry. Models, overlays and the consensus are all drawn from one of these. */
export interface Figure {
  variables: FigureVariable[]
  arcs: FigureArc[]
  /** Variables that a focus leaves out. */
  omitted?: number
}

export interface FigureVariable {
  name: string
  role: 'set' | 'measured' | 'outcome'
  /** A second line, such as R². */
  detail?: string
  /** Of two levels, the one that counts as 1: the signs of its arcs mean nothing without it. */
  level?: string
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
  mayBeHidden?: boolean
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
