import { deviationsOf, selectMoments } from '../../data/columns/moments.ts'
import type { DataSummary, Prepared } from '../../data/prepared.ts'
import type { Fit } from '../../fit/result.ts'
import { type Model, pairKey } from '../../graph/model.ts'
import { counted } from '../../text.ts'
import { doubtOf, keyLines, safeNames, type WrittenModel } from './written.ts'

/** A script holds no more values than this; past it, it holds the covariances. */
const MOST_EMBEDDED = 2_000_000

/** Standard deviations within this ratio of each other, and of 1, give lavaan no trouble. */
const EVEN_RATIO = 300

const UNCOUNTED_MEANS = [
  '# With complete rows, Sewall does not count the means as parameters.',
  'measures[c("aic", "bic")] <- measures[c("aic", "bic")] - length(variables) * c(2, log(nobs(fit)))',
]

/** R's reserved words, and those that start a block or a modifier in lavaan's syntax. */
const RESERVED =
  /^(if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_(integer|real|character|complex)_)?|efa|start|label|equal|prior|lower|upper|rv)$/

/** ASCII only, since what `make.names` leaves alone depends on the locale. */
function mendName(name: string): string {
  if (/^[A-Za-z][\w.]*$/.test(name)) return RESERVED.test(name) ? `${name}_` : name
  const spelled = name.normalize('NFKD').replace(/\p{M}/gu, '').replace(/\^2$/, '_sq').replaceAll('*', '_x_')
  const words = spelled.match(/[A-Za-z\d]+/g) ?? []
  return mendName(/^[A-Za-z]/.test(words[0] ?? '') ? words.join('_') : ['v', ...words].join('_'))
}

/** Estimates need the rows, and not only their covariances. */
function needsRows({ method }: Fit): boolean {
  return method !== undefined && (method.incomplete || ['robust', 'clustered'].includes(method.errors))
}

/** lavaan models the means of incomplete or clustered rows, and would fix them at zero unless told otherwise. */
function hasMeans(fit: Fit | undefined): boolean {
  return fit?.method?.incomplete === true || fit?.method?.errors === 'clustered'
}

/** The model in lavaan's syntax. Every variance is stated, and so is each zero that `sem()` would free. */
function lavaanSyntax(written: WrittenModel, names: ReadonlyMap<string, string>): string[] {
  const { model, arcs } = written
  const safe = (name: string): string => names.get(name)!
  const causes = new Map<string, string[]>()
  for (const { from, to, kind } of model.arcs)
    if (kind === 'cause') causes.set(to, [...(causes.get(to) ?? []), from])
  const predictors = new Set([...causes.values()].flat())
  const final = [...causes.keys()].filter((name) => !predictors.has(name))
  const linked = new Set(model.arcs.map(({ from, to }) => pairKey(from, to)))
  const zeros = final.flatMap((one, place) => {
    const others = final.slice(place + 1).filter((other) => !linked.has(pairKey(one, other)))
    return others.length > 0 ? `${safe(one)} ~~ ${others.map((other) => `0*${safe(other)}`).join(' + ')}` : []
  })
  return [
    ...[...causes].map(([to, from]) => `${safe(to)} ~ ${from.map(safe).join(' + ')}`),
    ...model.arcs.flatMap(({ from, to, kind }) => (kind === 'cause' ? [] : `${safe(from)} ~~ ${safe(to)}`)),
    ...zeros,
    ...model.variables.map((name) => `${safe(name)} ~~ ${safe(name)}`),
    ...(hasMeans(written.fit) ? model.variables.map((name) => `${safe(name)} ~ 1`) : []),
    ...model.arcs.flatMap(({ from, to }, index) =>
      doubtOf(arcs?.[index]) ? `# ${doubtOf(arcs?.[index])}: ${safe(from)} and ${safe(to)}` : [],
    ),
  ]
}

/**
 * An R script that fits exactly this model, with its data inside: the covariances, or the rows where the fit needs
 * them. `notes` say what the user should know before passing it on.
 */
export function writeLavaan(
  written: WrittenModel,
  { summary, rows }: Prepared,
): { text: string; notes: string[] } {
  const { model, fit } = written
  const names = safeNames(model.variables, mendName)
  const key = keyLines({ terms: summary.terms, ...written }, names)
  const needed = fit !== undefined && needsRows(fit)
  const held = needed && rows !== undefined && summary.moments.n * names.size <= MOST_EMBEDDED
  const data = held ? rowsCode(model, { summary, rows }, names, fit) : momentsCode(model, { summary })
  const rescaling = rescalingCode(model, summary, held)
  const notes = [
    rescaling &&
      'lavaan fails on units as uneven as these, so the script fits in rescaled ones and converts back.',
    held && `The script holds the data's ${counted(summary.moments.n, 'row')}, since this fit needs them.`,
    needed &&
      !held &&
      'The script holds the covariances and not the rows, so its standard errors and tests differ.',
    fit?.method?.estimator === 'cohen1993' &&
      'lavaan has no 1993 estimator, so the script fits by maximum likelihood.',
  ].filter((line) => typeof line === 'string')
  const syntax = lavaanSyntax(held ? written : { ...written, fit: undefined }, names)
  const causes = model.arcs.filter(({ kind }) => kind === 'cause')
  const caused = new Set(causes.map(({ to }) => to))
  const roots = [...new Set(causes.map(({ from }) => from))].filter((name) => !caused.has(name))
  const means = held && hasMeans(fit) ? ', paste(variables, "~ 1")' : ''
  const scaled = held && fit.method?.scaling ? '.scaled' : ''
  const tests = ['chisq', 'df', 'pvalue', 'cfi', 'tli', 'rmsea'].map((name) => name + scaled)
  const shown = [...tests, 'srmr', 'logl', 'aic', 'bic']
  const text = [
    '# A path model exported by Sewall. Run this file with Rscript, or source it in R.',
    ...[...notes, ...key].map((line) => `# ${line}`),
    'library(lavaan)',
    '',
    "model <- '",
    ...syntax.map((line) => `  ${line}`),
    "'",
    '',
    `variables <- ${vector([...names.values()])}`,
    ...data.lines,
    ...(rescaling?.before ?? []),
    '',
    `fit_model <- function(syntax) lavaan(syntax, ${data.arguments}, fixed.x = FALSE)`,
    'fit <- fit_model(model)',
    '',
    '# The baseline of the CFI and TLI lets the variables that have effects and no causes covary.',
    `roots <- ${vector(roots.map((name) => names.get(name)!))}`,
    'free <- if (length(roots) > 1) combn(roots, 2, paste, collapse = " ~~ ")',
    `baseline <- fit_model(paste(c(paste(variables, "~~", variables)${means}, free), collapse = "\\n"))`,
    'measures <- fitMeasures(fit, baseline.model = baseline)',
    ...(means && !fit?.method?.incomplete ? UNCOUNTED_MEANS : []),
    'estimates <- subset(parameterEstimates(fit, standardized = TRUE), op != "~1")',
    ...(rescaling?.after ?? []),
    '',
    'print(estimates[c("lhs", "op", "rhs", "est", "se", "pvalue", "ci.lower", "ci.upper", "std.all")], nd = 6)',
    'print(lavInspect(fit, "r2"))',
    `print(measures[${vector(shown)}])`,
    '',
  ].join('\n')
  return { text, notes }
}

interface DataCode {
  lines: string[]
  arguments: string
}

function vector(names: readonly string[]): string {
  return `c(${names.map((name) => `"${name}"`).join(', ')})`
}

/** Powers of ten that bring every variable near 1, if lavaan's optimiser and its standard errors need that. */
function rescalingCode(
  model: Model,
  summary: DataSummary,
  onRows: boolean,
): { before: string[]; after: string[] } | undefined {
  const moments = selectMoments(summary.moments, model.variables)
  const deviations = [...deviationsOf(moments)]
  const [least, most] = [Math.min(...deviations), Math.max(...deviations)]
  const far =
    onRows && deviations.some((deviation, index) => Math.abs(moments.means[index]) > EVEN_RATIO * deviation)
  if (!far && Math.max(most, 1) / Math.min(least, 1) <= EVEN_RATIO) return undefined
  const units = deviations.map((deviation) => `1e${Math.round(Math.log10(deviation))}`)
  const counts = onRows ? 'colSums(!is.na(data[variables]))' : moments.n
  return {
    before: [
      `units <- setNames(c(${units.join(', ')}), variables)`,
      onRows
        ? 'data[variables] <- scale(data[variables], scale = units)'
        : 'covariance <- covariance / outer(units, units)',
    ],
    after: [
      '',
      '# Back to the units of the data.',
      'back <- with(estimates, units[lhs] * ifelse(op == "~", 1 / units[rhs], units[rhs]))',
      'for (column in c("est", "se", "ci.lower", "ci.upper")) estimates[[column]] <- estimates[[column]] * back',
      `measures[c("logl", "aic", "bic")] <- measures[c("logl", "aic", "bic")] + c(-1, 2, 2) * sum(${counts} * log(units))`,
    ],
  }
}

function momentsCode(model: Model, { summary }: Prepared): DataCode {
  const { n, covariance } = selectMoments(summary.moments, model.variables)
  const size = model.variables.length
  const rows = model.variables.map((_, row) =>
    Array.from(covariance.subarray(row * size, (row + 1) * size), (value) => (value * n) / (n - 1)).join(' '),
  )
  return {
    lines: [
      'covariance <- matrix(scan(quiet = TRUE, text = "',
      ...rows,
      `"), ${size}, dimnames = list(variables, variables))`,
    ],
    arguments: `sample.cov = covariance, sample.nobs = ${n}`,
  }
}

function rowsCode(
  model: Model,
  { summary, rows }: Required<Prepared>,
  names: ReadonlyMap<string, string>,
  { method }: Fit,
): DataCode {
  const columns = model.variables.map((name) => rows.columns[summary.moments.names.indexOf(name)])
  const clusters = method?.errors === 'clustered' ? rows.clusters : undefined
  let unit = 'unit'
  while ([...names.values()].includes(unit)) unit += '_'
  const lines = Array.from(rows.sourceRows, (_, row) =>
    [
      ...columns.map((values) => (Number.isNaN(values[row]) ? 'NA' : values[row])),
      ...(clusters ? [clusters[row] + 1] : []),
    ].join(' '),
  )
  const options = [
    'data = data',
    method?.incomplete && 'missing = "ml"',
    (clusters || method?.errors === 'robust') && 'estimator = "MLR"',
    clusters && `cluster = "${unit}"`,
  ]
  return {
    lines: [
      `data <- read.table(col.names = ${clusters ? `c(variables, "${unit}")` : 'variables'}, text = "`,
      ...lines,
      '")',
    ],
    arguments: options.filter(Boolean).join(', '),
  }
}
