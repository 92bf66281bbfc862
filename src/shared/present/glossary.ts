import { MOST_STRENGTH } from '../fit/result.ts'

/** One line on each statistic, for someone who is no statistician. The window, the report and the help share them. */
export const GLOSSARY = {
  n: 'The number of rows that the estimates rest on.',
  units:
    'The independent units, such as configurations, that the rows come from. Errors and tests count these.',
  mean: 'The average over the rows used.',
  sd: 'Standard deviation: the typical distance from the mean.',
  score:
    'Misfit plus a charge for each coefficient. Lower is better, and a gap under 6 is slight. Other rows or roles shift all scores.',
  probability:
    'How likely the link is, averaged over all the models that honour your knowledge. An arc under 90% is a close call.',
  estimate: 'The change in the effect for one more unit of the cause, with its other causes held still.',
  covariance: 'How the two move together beyond what their causes explain, in the product of their units.',
  standardized:
    'The same in standard deviations, so that arcs can be compared. About 0.1 is small and 0.5 large.',
  se: 'Standard error: how far the estimate would typically move if the experiment were run again.',
  z: 'The estimate in standard errors. Beyond 2 either way, chance alone is an unlikely explanation.',
  p: 'How often chance alone would give an estimate this far from zero.',
  interval: 'The values that the data leave plausible. Such intervals hold the truth 95 times in 100.',
  averagedInterval:
    'The 95% interval of the total effect over all models, each counting by its probability. It includes the doubt about which is right.',
  bootstrap:
    'The middle 95% of the estimates from refitting to resampled rows. It does not assume normal data.',
  explained: 'The share of the variable’s variance, on its scale, that its causes in the model explain.',
  strength: `The size of a curve, an interaction or a category as a whole, in standard deviations. It has no sign. It stops at ${MOST_STRENGTH}, which means that other causes nearly cancel this one, so the data cannot say what it does alone.`,
  family:
    'What kind of value the variable is, which sets how it scatters: a number, yes or no, a count, a rating, a category, or a number cut off at a limit.',
  scale: 'The scale on which the variable enters equations. On a logarithm, causes multiply it.',
  shapes: 'The causes that act along a curve, and those whose effects depend on each other (×).',
  unit: 'How rows hang together: each unit has an intercept of its own, or each row’s error carries over into the next.',
  errors: 'Robust errors allow for uneven scatter, and clustered errors for rows that agree within a unit.',
  surface:
    'Whether the equation follows the data as well as replicates, or a more flexible fit, show it could.',
  wild: 'A run that diverged, crashed or was mis-recorded. It is marked in plots, and no equation is fitted to it.',
  fisherC:
    'Shipley’s test: the evidence against all the independences that the arcs imply. Near the degrees of freedom, chance explains it.',
  fisherDf: 'Degrees of freedom: two for each independence that the arcs imply.',
  residualVariance: 'The variance that the variable’s causes leave unexplained, in its own units squared.',
  chisq:
    'How far the correlations are from the model’s. Near the degrees of freedom, chance explains the gap.',
  df: 'Degrees of freedom: the pairs without an arc. Each is a prediction that the data could contradict.',
  pvalue:
    'How often a true model would fit this badly. Under 0.05 something is amiss, though with many rows it may be slight.',
  cfi: 'Comparative fit index: the share of the misfit of a model without arcs that this one removes. 0.95 or more is good.',
  tli: 'Tucker–Lewis index: like the CFI, with a charge for each arc. 0.95 or more is good.',
  rmsea: 'Misfit per degree of freedom, beyond chance. Under 0.05 is close, and over 0.10 poor.',
  robustRmsea:
    'The RMSEA with the scaling undone. Where the test rejects a model, the verdict goes by this one.',
  rmseaInterval:
    'The values of the RMSEA that the data leave plausible. A top above 0.10 leaves room for a poor fit.',
  srmr: 'The typical gap between a predicted and an actual correlation. Under 0.08 is good.',
  logl: 'Log-likelihood: how probable the data are under the model. It compares models of the same rows and variables.',
  aic: 'Misfit plus a light charge for each parameter. Lower is better among models of the same data.',
  bic: 'Misfit plus a charge for each parameter that grows with the rows. Lower is better among models of the same data.',
  scaling: 'What the χ² was divided by, to allow for rows that are not normal or not independent.',
  direct: 'The part of the effect that passes through no other variable of the model.',
  indirect: 'The part of the effect that passes through other variables.',
  total: 'The whole change to expect from moving the cause: direct plus indirect.',
  standardizedTotal:
    'The change, in standard deviations, to expect from one more standard deviation of the cause, by every route.',
  range:
    'The effect depends on an arc whose direction is undecided. These are its least and greatest values.',
  nonCausal: 'Correlation that comes from common causes. Moving either variable would not produce it.',
  predicted: 'The correlation that the model implies: the sum of the products along all legal paths.',
  actual: 'The plain correlation of the two in the data, from −1 to 1.',
  correlationError:
    'The actual correlation less the predicted one. Beyond 0.1 either way, a link is probably missing.',
  partialCorrelation:
    'The correlation that is left with the other variables held still. The model says that it is zero.',
  adjustedP: 'The p-value, raised by Holm’s method to allow for the number of tests.',
  chisqChange: 'How much the χ² would change. Chance alone seldom gives more than 4 for one coefficient.',
  stability: 'The share of resampled data sets in which the search found the same thing.',
  groupTest:
    'A Wald test of whether the coefficient is the same in every group. Under 0.05 it probably differs.',
  robust:
    'Standard errors that stay valid when the scatter is uneven or far from normal. A classic fit also scales its χ², as lavaan’s MLR.',
  estimator:
    'Maximum likelihood is today’s standard. The 1993 rule gives a cause that is independent of the others its plain correlation.',
} as const

export type Statistic = keyof typeof GLOSSARY

export const STRAIGHTENED =
  'These are of the same arcs, refitted as straight lines on the variables’ scales: curves and interactions are not in them.'

export const AFTER_SEARCH =
  'The search chose these arcs from the same data, so a p-value or a coefficient’s interval, which takes them as given, is optimistic.'

const STAGES: Record<string, string> = {
  choosing: 'Choosing the equations',
  hidden: 'Looking for hidden causes',
  averaging: 'Working out the probabilities',
  fitting: 'Fitting',
}

/** What a run is doing. Any other stage is a method's name. */
export function stageText(stage: string): string {
  return STAGES[stage] ?? 'Searching'
}
