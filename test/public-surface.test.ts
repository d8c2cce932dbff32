/** What is promised for good, as `public-surface.json` records it. A name may be added; none may go. */
import { expect, test } from 'vitest';
import * as library from '../src';
import { commands } from '../src/cli/commands';
import { catalogue } from '../src/compiler/pipeline/catalogue';
import { Session } from '../src/compiler/pipeline/session';
import promised from './public-surface.json';

const source = `define void @f() {
entry:
  br label %loop
loop:
  br label %loop
}
`;

const namesOf = (list) => list.map(({ name }) => name);
const byName = (list, namesIn) => Object.fromEntries(list.map((each) => [each.name, namesIn(each)]));
// As text, since a pane loads only in a browser.
const paneFiles = import.meta.glob('../src/app/panes/*/pane.ts', { eager: true, query: '?raw', import: 'default' });

function stageNames() {
  const session = new Session();
  session.load(source);
  return catalogue.targets.flatMap(({ name }) => namesOf(session.trace('f', { target: name, passes: [] }).stages));
}

function resultFields() {
  const result = library.compile(`${source}define void @g(`);
  const { diagnostics, report } = result;
  return {
    result: Object.keys(result),
    diagnostic: diagnostics.flatMap(Object.keys),
    report: Object.keys(report),
    function: Object.keys(report.functions[0]),
    remark: Object.keys(report.remarks[0]),
  };
}

/** In the record, a list of names is one string. Gives the path of each name that `present` lacks. */
function lost(record, present, path = '') {
  if (typeof record !== 'string') {
    return Object.keys(record).flatMap((key) => lost(record[key], present?.[key], `${path}${key} `));
  }
  return record.split(' ').flatMap((name) => (present?.includes(name) ? [] : path + name));
}

test('no promised name is lost', () => {
  const { passes, targets } = catalogue;
  const present = {
    fields: resultFields(),
    flags: Object.fromEntries(
      commands.map((command) => [command.name(), command.options.flatMap(({ short, long }) => [short, long])]),
    ),
    targets: namesOf(targets),
    passes: namesOf(passes),
    stages: stageNames(),
    panes: Object.values(paneFiles).map((text) => /\bid: '(.*?)'/.exec(text)?.[1]),
    options: byName(passes, ({ options = {} }) => Object.keys(options)),
    counters: byName(passes, ({ counters = {} }) => Object.keys(counters)),
    remarkCodes: byName(passes, ({ remarkCodes = {} }) => Object.keys(remarkCodes)),
  };
  expect(lost(promised, present)).toEqual([]);
});

test('the library exports only compile and cycles', () => {
  expect(Object.keys(library)).toEqual(['compile', 'cycles']);
});

test.each([
  { emit: 'ir' },
  { target: 'aarch64-sve' },
  { passes: [] },
  { disable: ['dce'] },
  { options: { 'vectorize.ignore-overlap': true } },
])('compile heeds %j', (options) => {
  expect(library.compile(source, options)).not.toEqual(library.compile(source));
});
