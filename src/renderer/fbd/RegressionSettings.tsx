import type { ReactNode } from 'react'
import type { SearchOptions } from '#shared/search/options.ts'
import { NumberField } from '../ui/fields.tsx'

interface RegressionSettingsProps {
  options: SearchOptions
  onChange(change: Partial<SearchOptions>): void
}

/** The settings of FBD or of stepwise regression, and nothing for another method. */
export function RegressionSettings({
  options: { method, fbd, stepwise },
  onChange,
}: RegressionSettingsProps): ReactNode {
  if (method === 'stepwise')
    return (
      <NumberField
        label="F to enter and to stay"
        min={0}
        value={stepwise.fToEnter}
        onChange={(fToEnter = stepwise.fToEnter) => onChange({ stepwise: { fToEnter } })}
      />
    )
  if (method !== 'fbd') return null
  return (
    <div className="search-settings-grid">
      <NumberField
        label="Threshold on |ω|"
        min={0}
        placeholder="By clustering"
        value={fbd.threshold}
        onChange={(threshold) => onChange({ fbd: { ...fbd, threshold } })}
      />
      <NumberField
        label="Least |β|"
        min={0}
        value={fbd.leastBeta}
        onChange={(leastBeta = 0) => onChange({ fbd: { ...fbd, leastBeta } })}
      />
    </div>
  )
}
