import { Check, Share } from 'lucide-react'
import { type ReactElement, useCallback, useState } from 'react'
import { MenuTrigger, Popover } from 'react-aria-components'
import { suitsLavaan } from '#shared/present/formats/lavaan.ts'
import { useMenuCommands } from '../state/commands.ts'
import { useDataRef } from '../state/data-sets.ts'
import { currentModelRef, modelName } from '../state/model-list.ts'
import { notifyFailure, useStore } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { type MenuAction, MenuList } from '../ui/overlays.tsx'
import type * as Actions from './actions.ts'
import { useOffer } from './offered.ts'
import { useExportedModel, type Exported } from './subject.ts'
import { TableDialog } from './TableDialog.tsx'

const TRUTH = 'The true model'

export function ExportMenu(): ReactElement {
  const [open, setOpen] = useState(false)
  const [tabled, setTabled] = useState<Exported>()
  useMenuCommands(useCallback((command) => void (command === 'export' && setOpen(true)), []))
  return (
    <>
      <MenuTrigger isOpen={open} onOpenChange={setOpen}>
        <Button icon={Share}>Export</Button>
        <Popover className="popover" placement="bottom end" offset={4}>
          <ExportList onTables={setTabled} />
        </Popover>
      </MenuTrigger>
      {tabled && <TableDialog subject={tabled} onClose={() => setTabled(undefined)} />}
    </>
  )
}

/** Mounted only while the menu is open, so that no model is fitted for it otherwise. */
function ExportList({ onTables }: { onTables(subject: Exported): void }): ReactElement {
  const state = useStore()
  const current = currentModelRef(state)
  const { models, truth } = useOffer().offer ?? {
    models: current && state.view.page !== 'lab' ? [current] : [],
  }
  const names = [...models.map((ref) => modelName(state, ref)), ...(truth ? [TRUTH] : [])]
  const [picked, setPicked] = useState(0)
  const subject = useExportedModel(models.at(picked))
  const given = picked === models.length ? truth : undefined
  const data = useDataRef()!
  const disabled = !subject
  const later = (use: (actions: typeof Actions) => unknown) => (): void =>
    void import('./actions.ts').then(use).catch(notifyFailure)
  const item = (label: string, exporter: keyof typeof Actions.exporters): MenuAction => ({
    label,
    disabled,
    run: later(({ exporters }) => exporters[exporter](subject!)),
  })
  const drawn = subject ?? given?.diagram
  const words = subject ? [subject.dataName, subject.name] : [TRUTH]
  const picture = (label: string, format: Actions.DiagramFormat): MenuAction => ({
    label,
    disabled: !drawn,
    run: later(({ exportDiagram }) => exportDiagram(format, drawn!, words)),
  })
  const choice = names.map((label, at): MenuAction => ({
    label,
    icon: at === picked ? Check : undefined,
    stays: true,
    run: () => setPicked(at),
  }))
  const lack = given
    ? 'The true model has no results'
    : current
      ? 'No fitted model is in view'
      : 'Search first, or draw a model'
  return (
    <MenuList
      groups={[
        ...(choice.length > 1 ? [{ title: 'Which model', actions: choice }] : []),
        {
          title: subject ? `Results of ${subject.name}` : lack,
          actions: [
            item('Report as HTML…', 'reportHtml'),
            item('Report as PDF…', 'reportPdf'),
            { label: 'Tables…', disabled, run: () => onTables(subject!) },
          ],
        },
        {
          title: 'Diagram',
          actions: [
            picture('SVG…', 'svg'),
            picture('PNG…', 'png'),
            picture('PDF…', 'pdf'),
            picture('Copy to the clipboard', 'clipboard'),
          ],
        },
        {
          title: 'Model',
          actions: [
            item(subject && !suitsLavaan(subject) ? 'R script…' : 'lavaan script…', 'script'),
            item('DAGitty…', 'dagitty'),
            item('Tetrad…', 'tetrad'),
            item('Graphviz DOT…', 'dot'),
            given
              ? { label: 'Sewall JSON…', run: later(({ exportTruth }) => exportTruth(given.model)) }
              : item('Sewall JSON…', 'json'),
          ],
        },
        { actions: [{ label: 'Import a model…', run: later(({ importModel }) => importModel(data)) }] },
      ]}
    />
  )
}
