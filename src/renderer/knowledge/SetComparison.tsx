import { Check } from 'lucide-react'
import { type ReactElement, useMemo } from 'react'
import { constraintKey } from '#shared/knowledge/edit.ts'
import type { Constraint } from '#shared/knowledge/knowledge.ts'
import { changesText, modelDifference, whyScoresDiffer } from '#shared/analysis/prices.ts'
import { contrastText } from '#shared/knowledge/sentence.ts'
import type { KnowledgeSet } from '#shared/present/workspace.ts'
import type { TaskOutput } from '#shared/tasks/index.ts'
import { counted, fixed } from '#shared/text.ts'
import { useDataRef } from '../state/data-sets.ts'
import { useStore } from '../state/store.ts'
import { useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { Callout, Progress } from '../ui/content.tsx'
import { Dialog } from '../ui/overlays.tsx'

/** No more differences than this are listed. */
const LISTED = 200

/** The constraints in force, by all that they say. */
function beliefsOf({ constraints }: KnowledgeSet): Map<string, Constraint> {
  const content = (one: Constraint): unknown =>
    one.kind === 'tiers'
      ? one.tiers.map(({ variables, forbidWithin }) => [variables.toSorted(), forbidWithin])
      : one.kind === 'range'
        ? [one.min, one.max]
        : one.kind === 'likely' && one.probability
  return new Map(
    constraints
      .filter(({ off }) => !off)
      .map((one) => [constraintKey(one) + JSON.stringify(content(one)), one]),
  )
}

/** Where two sets differ, and what the best model is under each on the current data. */
export function SetComparison({
  sets,
  onClose,
}: {
  sets: [KnowledgeSet, KnowledgeSet]
  onClose(): void
}): ReactElement {
  const data = useDataRef()!
  const options = useStore((state) => state.view.options)
  const [one, other] = sets
  const input = useMemo(
    () => ({ data, sets: [one.constraints, other.constraints], options }),
    [data, one, other, options],
  )
  const { value: best, error, pending } = useTask('bestUnderEach', input)
  const beliefs = sets.map(beliefsOf)
  const all = [...new Map(beliefs.flatMap((map) => [...map]))]
  const differing = all.filter(([key]) => beliefs.some((map) => !map.has(key)))
  const counterpart = (constraint: Constraint): Constraint | undefined =>
    differing.find(([, each]) => each !== constraint && each.kind === constraint.kind)?.[1]
  const found = best?.filter((each) => 'score' in each) ?? []
  const obstacle =
    found.length === 2 && whyScoresDiffer(found[0], found[1], [`“${one.name}”`, `“${other.name}”`])
  return (
    <Dialog
      wide
      title={`“${one.name}” and “${other.name}”`}
      onClose={onClose}
      footer={<Button onPress={onClose}>Close</Button>}
    >
      <div className="scroll" tabIndex={0} role="region" aria-label="Differences">
        <table className="table">
          <thead>
            <tr>
              <th>
                {counted(differing.length, 'difference')}, and{' '}
                {counted(all.length - differing.length, 'belief')} in both
              </th>
              {sets.map(({ id, name }) => (
                <th key={id} className="number">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {differing.slice(0, LISTED).map(([key, constraint]) => (
              <tr key={key}>
                <td>{contrastText(constraint, counterpart(constraint))}.</td>
                {beliefs.map((map, at) => (
                  <td key={at} className="number">
                    {map.has(key) ? <Check role="img" aria-label="Holds it" /> : '–'}
                  </td>
                ))}
              </tr>
            ))}
            <tr>
              <th scope="row">
                <strong>Score of the best model</strong> <span className="muted">(lower is better)</span>
              </th>
              {sets.map(({ id }, at) => (
                <td key={id} className="number">
                  <strong>
                    {fixed(best && !obstacle && 'score' in best[at] ? best[at].score : undefined, 1)}
                  </strong>
                </td>
              ))}
            </tr>
          </tbody>
        </table>
      </div>
      {pending && <Progress label="Searching under each set" />}
      {error && <Callout tone="error">{error}</Callout>}
      {best && <p>{verdict(sets, best)}</p>}
      {obstacle && <p className="muted">The scores of the two best models do not compare. {obstacle}</p>}
    </Dialog>
  )
}

function verdict([one, other]: KnowledgeSet[], [before, after]: TaskOutput<'bestUnderEach'>): string {
  if ('problem' in before) return `Under “${one.name}”: ${before.problem}`
  if ('problem' in after) return `Under “${other.name}”: ${after.problem}`
  const changes = changesText(modelDifference(before, after))
  return changes
    ? `From “${one.name}” to “${other.name}”, the best model ${changes}.`
    : 'Both sets give the same best model.'
}
