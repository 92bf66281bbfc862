import { Share } from 'lucide-react'
import { type ReactElement, useCallback, useState } from 'react'
import { MenuTrigger, Popover } from 'react-aria-components'
import { suitsLavaan } from '#shared/present/formats/lavaan.ts'
import { useMenuCommands } from '../state/commands.ts'
import { useDataRef } from '../state/data-sets.ts'
import { notifyFailure } from '../state/store.ts'
import { Button } from '../ui/Button.tsx'
import { type MenuAction, MenuList } from '../ui/overlays.tsx'
import type { exporters } from './actions.ts'
import { useExportedModel, type Exported } from './subject.ts'
import { TableDialog } from './TableDialog.tsx'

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
  const subject = useExportedModel()
  const data = useDataRef()!
  const disabled = !subject
  const item = (label: string, exporter: keyof typeof exporters): MenuAction => ({
    label,
    disabled,
    run: () =>
      void import('./actions.ts')
        .then((actions): unknown => actions.exporters[exporter](subject!))
        .catch(notifyFailure),
  })
  const importing = (): void =>
    void import('./actions.ts').then(({ importModel }) => importModel(data)).catch(notifyFailure)
  return (
    <MenuList
      groups={[
        {
          title: subject ? `Results of ${subject.name}` : 'Search first, or draw a model',
          actions: [
            item('Report as HTML…', 'reportHtml'),
            item('Report as PDF…', 'reportPdf'),
            { label: 'Tables…', disabled, run: () => onTables(subject!) },
          ],
        },
        {
          title: 'Diagram',
          actions: [
            item('SVG…', 'svg'),
            item('PNG…', 'png'),
            item('PDF…', 'pdf'),
            item('Copy to the clipboard', 'clipboard'),
          ],
        },
        {
          title: 'Model',
          actions: [
            item(subject && !suitsLavaan(subject) ? 'R script…' : 'lavaan script…', 'script'),
            item('DAGitty…', 'dagitty'),
            item('Tetrad…', 'tetrad'),
            item('Graphviz DOT…', 'dot'),
            item('Sewall JSON…', 'json'),
          ],
        },
        { actions: [{ label: 'Import a model…', run: importing }] },
      ]}
    />
  )
}
