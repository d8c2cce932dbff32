import { type ReactNode, useMemo, useState } from 'react';
import { selectFunction } from '../state/marks';
import { useFunctionTitle } from '../state/names';
import { useCompilation, useResults } from '../state/results';
import { counted, Select } from '../ui/controls';

/** No function has the empty name. */
const TOGGLE_LIBRARY = '';

/** The user's own functions. Those of libraries, which may be hundreds, are listed once the last entry is chosen. */
export function FunctionPicker(): ReactNode {
  const functions = useResults(({ shown }) => shown?.outline.functions);
  const isRead = functions !== undefined;
  const selected = useCompilation()?.function;
  const titleOf = useFunctionTitle();
  const [showsLibrary, setShowsLibrary] = useState(false);
  // Most edits leave the names as they were, and thousands of options need not render again.
  const names = JSON.stringify(
    [false, true].map(
      (wanted) => functions?.flatMap(({ name, isLibrary = false }) => (isLibrary === wanted ? name : [])) ?? [],
    ),
  );
  return useMemo(() => {
    if (selected === undefined)
      return <span className="function-picker muted truncate">{isRead && 'No function'}</span>;
    const [own, library] = JSON.parse(names) as string[][];
    const listed = own.concat(library.filter((name) => showsLibrary || name === selected));
    const choices = listed.map((name) => ({ value: name, label: titleOf(name) }));
    if (library.length > 0) {
      const label = `${showsLibrary ? 'Hide' : 'List'} ${counted(library.length, 'library function')}`;
      choices.splice(own.length, 0, { value: TOGGLE_LIBRARY, label });
    }
    return (
      <Select
        className="function-picker code"
        label="Function"
        value={selected}
        choices={choices}
        onChange={(name) => (name === TOGGLE_LIBRARY ? setShowsLibrary(!showsLibrary) : selectFunction(name))}
      />
    );
  }, [names, isRead, selected, showsLibrary, titleOf]);
}
