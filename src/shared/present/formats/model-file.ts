import { z } from 'zod'
import { InputError, messageOf } from '../../errors.ts'
import { type Arc, arcKindSchema, type Model, pairKey } from '../../graph/model.ts'
import { whole } from '../../text.ts'
import { parseDagitty } from './dagitty.ts'
import { ModelDraft, type ParsedModel } from './draft.ts'
import { type Exported, fileGraph } from './file-graph.ts'
import { parseLavaan } from './lavaan-syntax.ts'
import { checkNesting } from '../../nesting.ts'
import { parseTetrad } from './tetrad.ts'
import { termsJson } from './written.ts'

export const MOST_CHARACTERS = 50_000_000

const arcsSchema = z.array(
  z.object({
    from: z.string(),
    to: z.string(),
    kind: arcKindSchema.default('cause'),
    of: z.array(z.string()).optional(),
  }),
)
const modelFileSchema = z.object({
  variables: z.array(z.string()).default([]),
  linear: z.boolean().default(true),
  arcs: arcsSchema,
})

/** What `sewall search --json` prints, whose arcs join terms. */
export const runFileSchema = modelFileSchema.omit({ arcs: true }).extend({
  terms: z.array(z.object({ name: z.string(), of: z.array(z.string()).optional() })).default([]),
  models: z.array(z.object({ arcs: arcsSchema })).min(1),
})
type RunFile = z.infer<typeof runFileSchema>

/** Each model of a search's output, over its variables. The covariances of products say nothing of one pair. */
export function printedModels({ variables, terms, models }: RunFile): Model[] {
  const known = new Set(variables)
  const sources = new Map(terms.map(({ name, of }) => [name, of]))
  return models.map((model) => {
    const arcs = new Map<string, Arc>()
    for (const { from: term, to: other, kind, of } of model.arcs) {
      const [causes, effects] = [term, other].map((name) =>
        known.has(name) ? [name] : (sources.get(name) ?? of ?? [name]),
      )
      if (kind === 'correlation' && causes.length + effects.length > 2) continue
      const [to] = effects
      for (const from of causes)
        if (from !== to && (kind === 'cause' || !arcs.has(pairKey(from, to))))
          arcs.set(pairKey(from, to), { from, to, kind })
    }
    return { variables, arcs: [...arcs.values()] }
  })
}

/** Reads a model in any of the formats, which its first words tell apart. */
export function parseModel(text: string): ParsedModel {
  if (text.length > MOST_CHARACTERS)
    throw new InputError(`A model file may have at most ${whole(MOST_CHARACTERS)} characters.`)
  // A model that was copied from a web page or a chat may come in its code fence.
  const start = text
    .trim()
    .replace(/^```.*\r?\n([^]*)```$/, '$1')
    .trimStart()
  if (/^[{[]/.test(start)) return parseJson(start)
  if (/^Graph Nodes:/im.test(start)) return parseTetrad(start)
  const dagitty = /^(?:strict\s+)?(dag|pdag|mag|pag|digraph|graph)\b[^{~\n]*\s?\{/i
    .exec(start)?.[1]
    .toLowerCase()
  if (dagitty?.endsWith('graph'))
    throw new InputError(
      'This is a DOT drawing, which Sewall only writes. Use JSON, lavaan, DAGitty or Tetrad.',
    )
  return dagitty ? parseDagitty(start) : parseLavaan(start)
}

/** A model of its own, or the first of a search's output. */
function parseJson(text: string): ParsedModel {
  checkNesting(text, 'The model')
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch (error) {
    throw new InputError(`The model is not valid JSON: ${messageOf(error)}`)
  }
  const draft = new ModelDraft()
  const isRun = typeof value === 'object' && value !== null && 'models' in value && !('arcs' in value)
  const parsed = (isRun ? runFileSchema : modelFileSchema).safeParse(value)
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues
    throw new InputError(
      `A JSON model is {"arcs": [{"from": "a", "to": "b", "kind": "cause"}]}. At ${path.join('.') || 'the top'}: ${message}.`,
    )
  }
  const file = parsed.data
  const { variables, arcs } = 'models' in file ? firstModel(file) : file
  if ('models' in file && file.models.length > 1)
    draft.notes.push('The file ranks several models; this is the first.')
  for (const name of variables) draft.addVariable(name)
  for (const { from, to, kind } of arcs) draft.addArc({ from, to, kind })
  return { ...draft.finish(), ...(!file.linear && { equations: true }) }
}

/** A linear model is read term by term. Any other's terms are private to its equations, which are chosen again. */
function firstModel(file: RunFile): Model {
  if (!file.linear) return printedModels(file)[0]
  return { variables: file.terms.map(({ name }) => name), arcs: file.models[0].arcs }
}

/** Sewall's own model file. */
export function writeModelJson(subject: Exported): string {
  const { nodes, arcs } = fileGraph(subject)
  const file = {
    variables: nodes.map(({ name }) => name),
    terms: termsJson(nodes.filter(({ formula }) => formula)),
    linear: subject.data.linear,
    arcs: arcs.map(({ from, to, kind, marks, coefficient, strength }) => ({
      ...marks,
      ...(coefficient ?? { strength }),
      from,
      to,
      kind,
    })),
  }
  return `${JSON.stringify(file, undefined, 2)}\n`
}
