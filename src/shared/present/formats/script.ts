import type { Subject } from '../../analysis/fitted-model.ts'
import type { Prepared } from '../../data/prepared.ts'
import { suitsLavaan, writeLavaan } from './lavaan.ts'
import { writeR } from './r-script.ts'

/** An R script that fits the model again: with lavaan where that can express it, and otherwise an equation at a time. */
export function writeScript(
  subject: Subject,
  prepared: Prepared,
): { text: string; notes: string[]; lavaan: boolean } {
  const lavaan = suitsLavaan(subject)
  return { ...(lavaan ? writeLavaan : writeR)(subject, prepared), lavaan }
}
