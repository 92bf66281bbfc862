import { Plus } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import type { Term } from '#shared/equations/terms.ts'
import { Button } from '../ui/Button.tsx'
import { Select } from '../ui/fields.tsx'
import { Flyout } from '../ui/overlays.tsx'
import { AUTO, autoChoice, type Named, type Overruling, shapeKey, withWish } from './overrule.ts'

/** A possible cause. Only a number of more than two values can bend. */
export interface Cause extends Named {
  bends: boolean
}

interface ShapeProps {
  overruling: Overruling
  effect: Named
  /** The terms that its equation has, where there is a model. */
  terms?: readonly Term[]
}

const LABELS = { curve: { yes: 'Curve', no: 'Straight line' }, product: { yes: 'Included', no: 'Left out' } }

function wish(
  { overruling, effect }: ShapeProps,
  causes: readonly Named[],
  wanted: boolean | undefined,
): void {
  const names = causes.map(({ name }) => name).join(' × ')
  overruling.change(`change the shape of ${names} → ${effect.name}`, (settings) =>
    withWish(settings, { effect: effect.column, causes: causes.map(({ column }) => column) }, wanted),
  )
}

/** Line or curve for one cause, or whether several interact. */
export function ShapeChoice({ causes, ...props }: ShapeProps & { causes: readonly Named[] }): ReactElement {
  const { overruling, effect, terms } = props
  const kind = causes.length > 1 ? 'product' : 'curve'
  const names = causes.map(({ name }) => name)
  const columns = shapeKey(causes.map(({ column }) => column))
  const wanted = overruling.settings.shapes.find(
    (each) => each.effect === effect.column && shapeKey(each.causes) === columns,
  )?.wanted
  const present = terms?.some((term) => term.kind === kind && shapeKey(term.of) === shapeKey(names))
  const { yes, no } = LABELS[kind]
  return (
    <Select
      label={kind === 'curve' ? `Shape of ${names[0]}` : `Interaction ${names.join(' × ')}`}
      value={wanted === undefined ? AUTO : wanted ? 'yes' : 'no'}
      choices={[
        autoChoice(terms && wanted === undefined ? (present ? yes : no).toLowerCase() : undefined),
        { value: 'no', label: no },
        { value: 'yes', label: yes },
      ]}
      onChange={(value) => wish(props, causes, value === AUTO ? undefined : value === 'yes')}
    />
  )
}

/** The shapes of one equation. With its terms, every cause is listed; without them, only what the user has stated. */
export function ShapeChoices({ causes, ...props }: ShapeProps & { causes: readonly Cause[] }): ReactElement {
  const { overruling, effect, terms } = props
  const among = (names: readonly string[], by: keyof Named): Cause[][] => {
    const found = causes.filter((cause) => names.includes(cause[by]))
    return found.length === names.length ? [found] : []
  }
  const groups = [
    ...(terms ? causes.filter(({ bends }) => bends).map((cause) => [cause]) : []),
    ...(terms ?? []).flatMap(({ kind, of }) => (kind === 'product' ? among(of, 'name') : [])),
    ...overruling.settings.shapes.flatMap((each) =>
      each.effect === effect.column ? among(each.causes, 'column') : [],
    ),
  ]
  const listed = new Map(groups.map((group) => [shapeKey(group.map(({ column }) => column)), group]))
  const label = terms ? 'Add an interaction' : 'Add a curve or an interaction'
  return (
    <>
      {Array.from(listed, ([key, group]) => (
        <ShapeChoice key={key} {...props} causes={group} />
      ))}
      {causes.length > (terms ? 1 : 0) && (
        <div>
          <Flyout
            label={label}
            button={
              <Button small icon={Plus}>
                {label}
              </Button>
            }
          >
            {(close) => (
              <ShapeForm
                causes={causes}
                curves={!terms}
                onAdd={(group) => [close(), wish(props, group, true)]}
              />
            )}
          </Flyout>
        </div>
      )}
    </>
  )
}

interface ShapeFormProps {
  causes: readonly Cause[]
  /** One cause alone may be chosen, for a curve. */
  curves: boolean
  onAdd(causes: Cause[]): void
}

function ShapeForm({ causes, curves, onAdd }: ShapeFormProps): ReactElement {
  const [first, setFirst] = useState(0)
  const [second, setSecond] = useState<number>()
  const all = causes.map(({ name }, at) => ({ value: String(at), label: name }))
  const partners = [
    ...(curves && causes[first].bends ? [{ value: String(first), label: 'Nothing: it is a curve' }] : []),
    ...all.filter((_, at) => at !== first),
  ]
  const partner = partners.find(({ value }) => value === String(second)) ?? partners.at(0)
  return (
    <div className="stack arc-form">
      <Select label="Cause" value={String(first)} choices={all} onChange={(at) => setFirst(Number(at))} />
      <Select
        label="Interacts with"
        value={partner?.value}
        choices={partners}
        onChange={(at) => setSecond(Number(at))}
      />
      <Button
        variant="primary"
        isDisabled={!partner}
        onPress={() => onAdd(causes.filter((_, at) => at === first || at === Number(partner?.value)))}
      >
        Add
      </Button>
    </div>
  )
}
