/** Writes a dump again with only its changes, much as `-print-changed` does. It reads back as the same stages. */
import { type Dump, hasHeader, OWN_WARNING, type Print, type Run, START, WHOLE_MODULE } from './model';
import { CHANGES_TO, FROM_DIFF } from './pieces';

interface Changes {
  readonly entities: string[];
  readonly prints: { readonly name: string; readonly print: Print; readonly hasNewAttributes: boolean }[];
}

export function condense(dump: Dump): string {
  const changes = dump.runs.map((): Changes => ({ entities: [], prints: [] }));
  const isUsed = new Set<Run>();
  for (const versions of dump.entities.values())
    for (const { time, text } of versions) changes[time]?.entities.push(text);
  for (const { name, steps } of dump.functions.values()) {
    let attributes: string | undefined;
    for (const { run, print } of steps) {
      isUsed.add(run);
      if (!print) continue;
      changes[run.time].prints.push({ name, print, hasNewAttributes: (print.attributes ?? attributes) !== attributes });
      attributes = print.attributes ?? attributes;
    }
  }
  const sections = dump.runs.flatMap((run) => [
    ...(isUsed.has(run) || changes[run.time].entities.length > 0 ? section(dump, run, changes[run.time]) : []),
    ...dump.warnings.flatMap(({ time, text }) => (time === run.time ? OWN_WARNING + text : [])),
  ]);
  return `${dump.remarks.concat(sections).join('\n')}\n`;
}

function section(dump: Dump, { name, title, subject, module }: Run, { entities, prints }: Changes): string[] {
  const shown = prints.filter(({ print }) => print.text !== '');
  const isOpening = shown.some(({ print }) => print.isAnnotated);
  const lines: string[] = [];
  if (shown.length + entities.length > 0) {
    lines.push(name === START ? '*** IR Dump At Start ***' : `*** IR Dump After ${title} on ${subject} ***`);
    // A loop must come first, and has nothing to do with a module.
    if (isOpening) lines.push(`; ModuleID = '${module}'`);
    else if (subject === WHOLE_MODULE || entities.length > 0) lines.push(CHANGES_TO + module);
  } else if (prints.every(({ print }) => print.form !== 'unseen')) {
    lines.push(`*** IR Dump After ${title} on ${subject} omitted because no change ***`);
  }
  const groups = shown.flatMap(({ print: { text, attributes }, hasNewAttributes }) => {
    const group = /^define .* (#\d+)/m.exec(text)?.[1];
    return hasNewAttributes && group ? `attributes ${group} = { ${attributes} }` : [];
  });
  const texts = shown.map(({ print }) => {
    const text = print.text.trim().replace(/\n{3,}/g, '\n\n');
    if (!print.isDiff) return text;
    return hasHeader(print) ? `${FROM_DIFF}\n${text}` : text.replace(/^(?=.)/gm, '+');
  });
  const gone = prints.flatMap(({ name: fn, print: { form } }) => {
    if (form === 'deleted') return `*** IR Deleted After ${title} on ${fn} ***`;
    return form === 'unseen' ? `*** IR Pass ${title} on ${fn} invalidated ***` : [];
  });
  return lines.concat(entities, texts, isOpening ? dump.annotations : [...new Set(groups)], gone);
}
