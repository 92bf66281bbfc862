import { z } from 'zod'
import { InputError } from '../errors.ts'
import { arcKindSchema, type Model } from '../model/model.ts'

const fileSchema = z.object({
  arcs: z.array(z.object({ from: z.string(), to: z.string(), kind: arcKindSchema.default('cause') })),
})

/** Reads a model file. */
export function parseModel(text: string): { model: Model; notes: string[] } {
  const parsed = fileSchema.safeParse(JSON.parse(text))
  if (!parsed.success) throw new InputError(z.prettifyError(parsed.error))
  const { arcs } = parsed.data
  return { model: { variables: [...new Set(arcs.flatMap(({ from, to }) => [from, to]))], arcs }, notes: [] }
}
