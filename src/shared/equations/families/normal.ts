import normalQuantile from '@stdlib/stats-base-dists-normal-quantile'
import { fromScale, toScale } from '../../data/scales.ts'
import type { Scale } from '../../data/traits.ts'
import { LOG_ROOT_TWO_PI } from '../../numeric/distributions.ts'
import type { Family } from './family.ts'
import { scaledMean } from './scaled-mean.ts'

/** A number with normal errors on its scale. The residual is on that scale too. */
export function normal(scale: Scale): Family {
  const mean = scaledMean(scale)
  return {
    predictors: 1,
    logLikelihood: (value, eta, extras) =>
      -(((toScale(scale, value) - eta[0]) / extras[0]) ** 2) / 2 - Math.log(extras[0]) - LOG_ROOT_TWO_PI,
    mean: (eta, extras) => mean(eta[0], extras[0]),
    draw: (uniform, eta, extras) => fromScale(scale, eta[0] + extras[0] * normalQuantile(uniform, 0, 1)),
    residual: (value, eta) => toScale(scale, value) - eta[0],
  }
}
