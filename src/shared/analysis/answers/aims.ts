import { z } from 'zod'

/** A setting's value as the user knows it: a number in the data's units, or a level. */
export const settingValueSchema = z.union([z.number(), z.string()])
export type SettingValue = z.infer<typeof settingValueSchema>

export const goalSchema = z.object({
  outcome: z.string(),
  /** Without it, the outcome only has to keep to its bounds. */
  better: z.enum(['lower', 'higher']).optional(),
  atLeast: z.number().optional(),
  atMost: z.number().optional(),
})
export type Goal = z.infer<typeof goalSchema>

export const MOST_NEXT = 100

/** What the user wants of an experiment. */
export const aimsSchema = z.object({
  /** An outcome that has none is better the way that its name says, if it says. */
  goals: z.array(goalSchema).default([]),
  fixed: z.array(z.object({ setting: z.string(), value: settingValueSchema })).default([]),
  /** The size of the next batch. */
  next: z.int().min(0).max(MOST_NEXT).default(5),
  /** What the next batch is for: a better result, or the diagram's open arcs. */
  purpose: z.enum(['result', 'diagram']).default('result'),
  seed: z.int().default(1),
})
export type Aims = z.infer<typeof aimsSchema>

export function renamedIn(aims: Aims, from: string, to: string): Aims {
  const renamed = (name: string): string =>
    name === from || name.startsWith(`${from}=`) ? to + name.slice(from.length) : name
  return {
    ...aims,
    goals: aims.goals.map((goal) => ({ ...goal, outcome: renamed(goal.outcome) })),
    fixed: aims.fixed.map((held) => (held.setting === from ? { ...held, setting: to } : held)),
  }
}
