import { type ReactElement, useCallback, useRef, useState } from 'react'
import { ComboBox, Input, ListBox, ListBoxItem, Popover } from 'react-aria-components'
import { useMenuCommands } from '../state/commands.ts'

const LISTED = 40

/** Lists the names that hold what was typed, those that start with it first. Enter takes the first. */
export function FindVariable({
  names,
  onFind,
}: {
  names: readonly string[]
  onFind(name: string): void
}): ReactElement {
  const input = useRef<HTMLInputElement>(null)
  const [text, setText] = useState('')
  const [focused, setFocused] = useState(false)
  useMenuCommands(useCallback((command) => command === 'find' && input.current?.focus(), []))
  const place = (name: string): number => name.toLowerCase().indexOf(text.trim().toLowerCase())
  // The list is built even while it is closed, so it stays empty until it may open.
  const matches = (focused ? names : [])
    .filter((name) => place(name) >= 0)
    .sort((a, b) => place(a) - place(b) || a.length - b.length)
    .slice(0, LISTED)
  function find(name: string): void {
    setText('')
    onFind(name)
  }
  return (
    <ComboBox
      className="find-variable"
      aria-label="Find a variable"
      items={matches.map((id) => ({ id }))}
      inputValue={text}
      onInputChange={setText}
      onFocusChange={setFocused}
      value={null}
      onChange={(key) => key !== null && find(String(key))}
      allowsEmptyCollection={text !== ''}
    >
      <Input
        ref={input}
        className="input"
        placeholder="Find a variable"
        onKeyDownCapture={({ key, currentTarget }) => {
          if (
            key === 'Enter' &&
            text &&
            matches.length > 0 &&
            !currentTarget.getAttribute('aria-activedescendant')
          )
            find(matches[0])
        }}
      />
      <Popover className="popover" offset={4}>
        <ListBox className="menu found-variables" renderEmptyState={() => 'No variable has that name.'}>
          {({ id }: { id: string }) => <ListBoxItem>{id}</ListBoxItem>}
        </ListBox>
      </Popover>
    </ComboBox>
  )
}
