/** The options that every command which takes a file shares. */
import { Command, Option } from 'commander';
import { type Language, languages } from '../clang/language';
import { catalogue } from '../compiler/pipeline/catalogue';
import type { Settings } from '../compiler/pipeline/results';
import { checkSettings, parseAssignments, parsePassList } from '../compiler/pipeline/settings';
import { ExitStatus, Failure } from './failure';

export interface SettingsFlags {
  readonly language?: Language;
  readonly cflags?: string;
  readonly stage?: string;
  readonly target?: string;
  readonly passes?: string[];
  readonly disable?: string[];
  readonly set?: string[];
  readonly syntax?: string;
  readonly verify?: boolean;
}

const addPasses = (list: string, earlier: string[] = []) => earlier.concat(parsePassList(list));
const addFlags = (flags: string, earlier?: string) => (earlier ? `${earlier} ${flags}` : flags);
const addOne = (value: string, earlier: string[] = []) => earlier.concat(value);

/** A command that takes FILE, a target, passes and their options. */
export function fileCommand(name: string): Command {
  const targets = catalogue.targets.map((target) => target.name).join(', ');
  const passes = catalogue.passes.map((pass) => `  ${pass.name.padEnd(19)}${pass.description}`).join('\n');
  return new Command(name)
    .argument(
      '<file>',
      "LLVM IR (.ll, .bc), C (.c), C++ (.cc, .cpp) or a dump of LLVM's passes, or - for standard input",
    )
    .addOption(
      new Option('--language <language>', "for standard input, or to overrule the file's name").choices(languages),
    )
    .option('--cflags <flags>', 'for clang: -D, -I, -std, -ffast-math and their like; may be repeated', addFlags)
    .option(
      '--stage <name>',
      'of a dump: take the IR after this pass of LLVM, such as GVNPass#2 or start (default: the last)',
    )
    .option(
      '--target <target>',
      `${targets} (default: from the module's triple, CPU, features or RUN line, else ppc64le-pwr8)`,
    )
    .option('--passes <a,b|none>', 'just these optional passes, in this order', addPasses)
    .option('--disable <a,b>', 'leave these passes out', addPasses)
    .option('--set <pass.option=value>', 'set an option of a pass; may be repeated', addOne)
    .addOption(new Option('--verify', 'check the code after every stage').hideHelp())
    .addHelpText('after', `\nPasses, in their default order:\n${passes}`);
}

export function settingsFrom({ target, passes, disable, set = [], syntax }: SettingsFlags): Settings {
  const settings = { target, passes, disable, options: parseAssignments(set), syntax };
  const problem = checkSettings(settings);
  if (problem) throw new Failure(problem, ExitStatus.usage);
  return settings;
}
