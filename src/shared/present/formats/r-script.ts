import type { Subject } from '../../analysis/fitted-model.ts'
import { type Prepared, traitsOf, type WithRows, withRows } from '../../data/prepared.ts'
import { InputError } from '../../errors.ts'
import { columnsOf, designOf, nodeName } from '../../fit/design.ts'
import type { Estimation, Joint } from '../../fit/estimated.ts'
import { estimateWith } from '../../fit/estimation.ts'
import { counted, listed } from '../../text.ts'
import { lavaanSyntax } from './lavaan.ts'
import { dataCode, R_HEADING, rNames, spareName, vector } from './r-code.ts'
import { equationCode, frameCode, type ScriptNames, termCode } from './r-equation.ts'
import { R_FUNCTIONS } from './r-functions.ts'
import { quotedLine } from '../../aliases.ts'
import { doubtOf, keyLines } from './written.ts'

/** A script of more values than this would be hundreds of megabytes. */
const MOST_EMBEDDED = 10_000_000

function namesOf({ model, equations, joints }: Estimation): ScriptNames {
  const terms = [
    ...equations.flatMap((each) => each.terms),
    ...joints.flatMap(({ classic }) => classic.terms),
  ]
  const names = rNames([...model.variables, ...terms.map(({ name }) => name)])
  const units = new Map<string, string>()
  for (const { unit } of equations)
    if (unit !== undefined && !units.has(unit))
      units.set(unit, spareName('unit', [...names.values(), ...units.values()]))
  return { names, units }
}

/** Users' own words reach a script only here, quoted inside comments. */
function keyOf(
  { variables, arcs }: Pick<Subject, 'variables' | 'arcs'>,
  { summary }: Prepared,
  script: ScriptNames,
): string[] {
  const { names, units } = script
  const traits = variables.map((variable) => traitsOf(summary, variable))
  return [
    ...keyLines(
      traits.map(({ variable, formula }) => ({ name: variable, formula })),
      names,
    ),
    ...traits.flatMap(({ variable, levels }) =>
      levels
        ? `levels: ${names.get(variable)} ${levels.map((level, code) => `${code} = ${quotedLine(level)}`).join(', ')}`
        : [],
    ),
    ...[...units].map(([name, safe]) => `unit: ${safe} = ${quotedLine(name)}`),
    ...arcs.flatMap((arc) =>
      doubtOf(arc) ? `${doubtOf(arc)}: ${names.get(arc.from)} and ${names.get(arc.to)}` : [],
    ),
  ]
}

function rowsCode(
  variables: readonly string[],
  { summary, rows }: WithRows,
  { names, units }: ScriptNames,
): string {
  const unitColumns = [...units.keys()].map(
    (unit) => rows.units[summary.units.findIndex(({ name }) => name === unit)],
  )
  const columns = [...variables.map(columnsOf(summary, rows)), ...unitColumns]
  if (columns.length * rows.sourceRows.length > MOST_EMBEDDED)
    throw new InputError(
      `An R script holds its data, and ${counted(rows.sourceRows.length, 'row')} of ${counted(columns.length, 'column')} are too many. Filter the rows, or export the model as JSON.`,
    )
  return dataCode(vector([...variables.map((name) => names.get(name)!), ...units.values()]), columns)
}

/** Normal equations that correlation arcs join are fitted together, as Sewall fits them. */
function jointCode({ classic, members }: Joint, script: ScriptNames): string[] {
  // A member is a column under its own name, and any other term under that of its coefficient.
  const names = new Map(
    classic.terms.map((term) => [
      nodeName(term),
      script.names.get(members.has(nodeName(term)) ? nodeName(term) : term.name)!,
    ]),
  )
  const own = [...members].map((member) => script.names.get(member)!)
  const arcs = classic.model.arcs.filter(({ to }) => members.has(to))
  return [
    frameCode(classic.terms.map((term) => [names.get(nodeName(term))!, termCode(term, script)])),
    `${own.map((name) => `fits$${name} <- `).join('')}fit <- lavaan::lavaan('`,
    ...lavaanSyntax({ variables: [...members], arcs }, names).map((line) => `  ${line}`),
    `', as.data.frame(scale(d)), fixed.x = TRUE)`,
    'estimates <- rbind(estimates, joint_rows(fit, d))',
  ]
}

/** Where a fit of the whole model differs from one of each equation by itself. */
function wholeNotes({ classic, model, equations, prepared, method }: Estimation): string[] {
  if (!classic) return []
  const caused = new Set(equations.flatMap(({ variable, terms }) => (terms.length > 0 ? [variable] : [])))
  const joined = model.arcs.some(
    ({ from, to, kind }) => kind === 'correlation' && (caused.has(from) || caused.has(to)),
  )
  if (joined || method.incomplete || method.estimator !== 'ml')
    return [
      'Sewall fitted this model whole, and the script fits each equation on its own complete rows, so the estimates differ.',
    ]
  return prepared.summary.linear || method.errors !== 'standard'
    ? [
        'Sewall fitted this model whole, and the script fits each equation with lm, so the standard errors differ.',
      ]
    : []
}

/**
 * An R script that fits each of the model's equations with R's usual function for its family, with the rows inside.
 * `notes` say what the user should know before passing it on.
 */
export function writeR(
  subject: Pick<Subject, 'variables' | 'arcs' | 'written' | 'fit' | 'fitOptions'>,
  given: Prepared,
): { text: string; notes: string[] } {
  const prepared = withRows(given, 'A script that fits each equation')
  const estimation = estimateWith(subject, subject.fit.equations, prepared, subject.fitOptions)
  const script = namesOf(estimation)
  const joints = estimation.classic ? [] : estimation.joints
  const together = joints.flatMap(({ members }) => [...members])
  const apart = estimation.equations
    .filter(({ variable, terms }) => terms.length > 0 && !together.includes(variable))
    .map((equation) => ({ ...equation, ...equationCode(equation, designOf(prepared, equation), script) }))
  const plain = [
    ...together,
    ...apart.flatMap(({ variable, plainErrors }) => (plainErrors ? [variable] : [])),
  ]
  const blocks = [...apart.map(({ lines }) => lines), ...joints.map((joint) => jointCode(joint, script))]
  const fitting = blocks.map((lines) => lines.join('\n')).join('\n\n')
  const notes = [
    `The script holds the data's ${counted(prepared.rows.sourceRows.length, 'row')}, since this fit needs them.`,
    ...wholeNotes(estimation),
    ...(plain.length > 0
      ? [
          `The errors of ${listed(plain.map((variable) => script.names.get(variable)!))} differ, since R's functions do not adjust them as Sewall does.`,
        ]
      : []),
  ]
  const text = [
    [R_HEADING, ...[...notes, ...keyOf(subject, prepared, script)].map((line) => `# ${line}`)].join('\n'),
    ...Object.entries(R_FUNCTIONS).flatMap(([name, code]) => (fitting.includes(`${name}(`) ? [code] : [])),
    rowsCode(subject.variables, prepared, script),
    'fits <- list()\nestimates <- NULL',
    fitting,
    'print(estimates, digits = 6, row.names = FALSE)\n',
  ].join('\n\n')
  return { text, notes }
}
