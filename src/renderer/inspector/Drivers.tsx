import { type ReactNode, useMemo } from 'react'
import { Z_95 } from '#shared/numeric/distributions.ts'
import { type Driver, driversOf } from '#shared/present/drivers.ts'
import { childrenOf, reachable, toGraph } from '#shared/graph/graph.ts'
import type { Arc, Model } from '#shared/graph/model.ts'
import { fixed, listed, signed } from '#shared/text.ts'
import { select } from '../state/store.ts'
import { Section } from '../ui/content.tsx'
import { Bar, Finding, reachOf, ShortList, Term } from './parts.tsx'
import { type Inspected } from './subject.ts'

/** Each variable's total effect on one, in standard deviations. Pressing one explains the pair. */
export function Drivers({ model, target }: Inspected & { target: string }): ReactNode {
  const drivers = useMemo(() => driversOf(model, target), [model, target])
  if (drivers.length === 0) return null
  const reach = reachOf(drivers.flatMap((driver) => [driver.strength, ...(spanOf(driver) ?? [])]))
  return (
    <Section
      title={`What drives ${target}`}
      actions={
        <span className="muted small">
          <Term name="standardizedTotal">Total effect</Term>
        </span>
      }
    >
      <ShortList label={`What drives ${target}`} items={drivers} first={6}>
        {(driver) => <DriverRow key={driver.from} {...{ model, target, driver, reach }} />}
      </ShortList>
    </Section>
  )
}

function DriverRow({
  model,
  target,
  driver,
  reach,
}: Inspected & { target: string; driver: Driver; reach: number }): ReactNode {
  const { from: variable, strength, shapes, direct, indirect, range, firm } = driver
  const arcs = useMemo(() => arcsBetween(model.stated, variable, target), [model.stated, variable, target])
  const span = spanOf(driver)
  const ranged = shapes.length === 0 && range && !model.drawn
  const routes = [direct !== 0 && 'direct', indirect !== 0 && 'indirect']
  const note = !firm
    ? 'not settled'
    : shapes.length > 0
      ? shapes.toSorted().join(', ')
      : listed(routes.filter((route) => route !== false))
  return (
    <Finding
      title={variable}
      value={
        ranged
          ? `${signed(span![0])} to ${signed(span![1])}`
          : shapes.length > 0
            ? fixed(strength)
            : signed(strength)
      }
      arcs={arcs}
      onPress={() => select({ kind: 'pair', from: variable, to: target })}
    >
      <Bar
        value={strength}
        reach={reach}
        interval={span}
        look={!firm ? 'unsure' : shapes.length > 0 ? 'unsigned' : undefined}
      />
      <span className="finding-note">{note}</span>
    </Finding>
  )
}

/** The range over the class, or else the interval over all models, or else that in this one. A joint strength has neither. */
function spanOf({
  shapes,
  total,
  totalSe,
  range,
  interval,
  standardizer,
}: Driver): [number, number] | undefined {
  if (shapes.length > 0 || (!range && totalSe === null)) return undefined
  const [lower, upper] = range ?? interval ?? [total - Z_95 * totalSe!, total + Z_95 * totalSe!]
  return [lower * standardizer, upper * standardizer]
}

/** The arcs on any directed path from the source to the target. */
function arcsBetween(model: Model, source: string, target: string): Arc[] {
  const graph = toGraph(model)
  const indices = new Map(model.variables.map((name, index) => [name, index]))
  const below = reachable(childrenOf(graph), [indices.get(source)!])
  const above = reachable(graph.parents, [indices.get(target)!])
  return model.arcs.filter(
    ({ from, to, kind }) => kind === 'cause' && below[indices.get(from)!] && above[indices.get(to)!],
  )
}
