import { z } from 'zod'
import { InputError, messageOf } from '../../errors.ts'
import { arcKindSchema } from '../../graph/model.ts'
import { whole } from '../../text.ts'
import { parseDagitty } from './dagitty.ts'
import { ModelDraft, type ParsedModel } from './draft.ts'
import { parseLavaan } from './lavaan-syntax.ts'
import { checkNesting } from '../../nesting.ts'
import { parseTetrad } from './tetrad.ts'
import { termsJson, type WrittenModel } from './written.ts'

export const MOST_CHARACTERS = 50_000_000

const arcsSchema = z.array(
  z.object({ from: z.string(), to: z.string(), kind: arcKindSchema.default('cause') }),
)
const termsSchema = z.array(z.object({ name: z.string() }))
const modelFileSchema = z.object({ variables: z.array(z.string()).default([]), arcs: arcsSchema })
const runFileSchema = z.object({
  terms: termsSchema.default([]),
  models: z.array(z.object({ arcs: arcsSchema })).min(1),
})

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
  const dagitty = /^(?:strict\s+)?(dag|pdag|mag|pag|digraph|graph)\b[^{~\n]*\s?\{/.exec(start)?.[1]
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
  const { variables, arcs } =
    'models' in file ? { variables: file.terms.map(({ name }) => name), arcs: file.models[0].arcs } : file
  if ('models' in file && file.models.length > 1)
    draft.notes.push('The file ranks several models; this is the first.')
  for (const name of variables) draft.addVariable(name)
  for (const arc of arcs) draft.addArc(arc)
  return draft.finish()
}

/** Sewall's own model file. */
export function writeModelJson({ model, terms = [], arcs, fit }: WrittenModel): string {
  const present = new Set(model.variables)
  const file = {
    variables: model.variables,
    terms: termsJson(terms.filter(({ name, formula }) => formula && present.has(name))),
    arcs: model.arcs.map((arc, index) => ({ ...arc, ...arcs?.[index], ...fit?.arcs[index] })),
  }
  return `${JSON.stringify(file, undefined, 2)}\n`
}
