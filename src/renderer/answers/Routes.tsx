import { Workflow } from 'lucide-react'
import type { ReactElement } from 'react'
import type { SettingRoutes } from '#shared/analysis/answers/routes.ts'
import type { Run } from '#shared/analysis/run.ts'
import { statedModel } from '#shared/analysis/subject.ts'
import { NO_MEDIATORS, NO_ROUTES, routeSentence } from '#shared/present/answers/advice-text.ts'
import { routesTable } from '#shared/present/answers/tables.ts'
import { amount } from '#shared/present/answers/words.ts'
import { Awaited, Fold } from '../inspector/parts.tsx'
import { select, setView, useStore } from '../state/store.ts'
import { useTask } from '../state/tasks.ts'
import { Button } from '../ui/Button.tsx'
import { type FreshRun, NoDiagram } from './fresh-run.tsx'
import { Answer, WideTable } from './parts.tsx'

export function Routes({ mediated, fresh }: { mediated: boolean; fresh: FreshRun }): ReactElement {
  return (
    <Answer topic="routes">
      {!mediated ? (
        <p className="muted">{NO_MEDIATORS}</p>
      ) : fresh.run ? (
        <Found run={fresh.run} />
      ) : (
        <NoDiagram fresh={fresh} />
      )}
    </Answer>
  )
}

function Found({ run }: { run: Run }): ReactElement {
  const { data, options } = run.request
  const task = useTask('settingRoutes', { data, model: statedModel(run.models[0]), options: options.fit })
  return (
    <Awaited task={task} label="Tracing the routes">
      {(routes) =>
        routes.length === 0 ? (
          <p className="muted">{NO_ROUTES}</p>
        ) : (
          <>
            <div className="answer-cards">
              {routes.map((route) => (
                <RouteCard
                  key={JSON.stringify([route.setting, route.outcome])}
                  route={route}
                  runId={run.id}
                />
              ))}
            </div>
            <Fold title="The statistics">
              <WideTable table={routesTable(routes)} />
            </Fold>
          </>
        )
      }
    </Awaited>
  )
}

function RouteCard({ route, runId }: { route: SettingRoutes; runId: number }): ReactElement {
  const { setting, outcome, variable, total, through, rest } = route
  const bars = [
    { name: 'in all', value: total.effect },
    ...through.map(({ mediator, value }) => ({ name: `through ${mediator}`, value })),
    { name: 'otherwise', value: rest },
  ]
  const longest = Math.max(...bars.map(({ value }) => Math.abs(value)))
  const showInDiagram = (): void => {
    setView({
      page: 'models',
      runId,
      model: undefined,
      tabs: { ...useStore.getState().view.tabs, models: 'diagram' },
    })
    select({ kind: 'pair', from: setting, to: variable })
  }
  return (
    <figure className="card stack tight">
      <h3 className="clip">
        {setting} → {outcome}
      </h3>
      <dl className="answer-bars">
        {bars.map(({ name, value }) => (
          <div key={name}>
            <dt className="clip">{name}</dt>
            <dd>
              <span
                className={value * total.effect < 0 ? 'bar hollow' : 'bar'}
                style={{ width: `${(60 * Math.abs(value)) / longest}%` }}
              />
              {amount(value)}
            </dd>
          </div>
        ))}
      </dl>
      <figcaption className="grow">{routeSentence(route)}</figcaption>
      <div className="row">
        <Button small icon={Workflow} onPress={showInDiagram}>
          Show in the diagram
        </Button>
      </div>
    </figure>
  )
}
