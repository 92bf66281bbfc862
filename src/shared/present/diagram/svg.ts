import { otherLinks } from '../../graph/probability.ts'
import { uncrowded, withoutWeakArcs } from './figure.ts'
import { focused, openingFocus } from './focus.ts'
import { layOut, type Position, withPositions } from './layout.ts'
import { COEFFICIENT_NOTES, type Coefficients, type DiagramModel, figureOf } from './model-figure.ts'
import { type PictureOptions, pictureOf } from './picture.ts'
import { recalled, type SavedLayout } from './saved.ts'
import { sceneOf } from './scene.ts'
import { withOtherLinks } from './other-links.ts'

/** The fields from `positions` to `otherLinks` are those of a session's view, so `...view` draws it as on screen. */
export interface DiagramInput extends DiagramModel, PictureOptions {
  positions?: readonly Position[]
  layouts?: readonly SavedLayout[]
  coefficients?: Coefficients
  hideBelow?: number
  /** Draws the correlations among settings, however many there are. */
  allCorrelations?: boolean
  /** Draws the likely links that the model lacks. */
  otherLinks?: boolean
  /** Draws every variable of a large model, not only those nearest its outcomes. */
  whole?: boolean
}

/** A model as a standalone SVG document. */
export function diagramSvg(input: DiagramInput): string {
  const { positions = [], layouts = [], coefficients = 'standardized', hideBelow = 0 } = input
  const full = figureOf(input, coefficients)
  const all = input.allCorrelations ? full : uncrowded(full)
  const centres = input.whole ? undefined : openingFocus(all)
  const figure = centres ? focused(all, centres) : all
  const layout = withPositions(recalled(layouts, figure) ?? layOut(figure), positions)
  const note = input.fit && noteFor(coefficients, hideBelow)
  const others = input.otherLinks ? otherLinks(input.arcs, input.links) : []
  return pictureOf(sceneOf(withOtherLinks(withoutWeakArcs(figure, hideBelow), others), layout), {
    note,
    ...input,
  }).svg
}

export function noteFor(coefficients: Coefficients, hideBelow: number): string {
  return (
    COEFFICIENT_NOTES[coefficients] +
    (hideBelow > 0 ? ` Arcs weaker than ${hideBelow.toFixed(2)} are hidden.` : '')
  )
}
