import { InputError } from '../errors.ts'
import { emMoments } from '../fit/classic/missing.ts'
import type { Frame } from './columns/frame.ts'
import { memo } from '../memo.ts'
import { momentsOf, selectMoments } from './columns/moments.ts'
import type { Moments } from './prepared.ts'
import { hasMissing } from './columns/rows.ts'
import type { TermColumn } from '../equations/term-columns.ts'

const estimates = memo<Frame, Moments>(6)
const widest = new WeakMap<Frame, Moments>()

/** The moments of terms of a frame: by EM where values are missing. Complete terms are passed over only once. */
export function estimateMoments(frame: Frame, terms: readonly TermColumn[]): Moments {
  const names = terms.map(({ term }) => term.name)
  const columns = terms.map(({ values }) => values)
  return estimates(frame, names, () => {
    if (columns.some(hasMissing)) return finite(emMoments(names, columns))
    const known = widest.get(frame)
    const knownNames = new Set(known?.names)
    if (known && names.every((name) => knownNames.has(name))) return selectMoments(known, names)
    const moments = finite(momentsOf(names, columns))
    if (names.length >= knownNames.size) widest.set(frame, moments)
    return moments
  })
}

function finite(moments: Moments): Moments {
  moments.names.forEach((name, index) => {
    const variance = moments.covariance[index * moments.names.length + index]
    if (!(variance < 1e150 && variance > 1e-150))
      throw new InputError(
        `The values of ${name} are too large or too small to compute with. Rescale them, or take their logarithm.`,
      )
  })
  return moments
}
