/** A dump of LLVM's passes as a command's file. It is loaded late, so that compiling IR does not pay for it. */
import { isPastSourceLimit, SOURCE_LIMIT } from '../compiler/ir/limits';
import { chooseStage } from '../dumps/choose-stage';
import { condense } from '../dumps/condense';
import type { Dump } from '../dumps/model';
import { TOO_LARGE } from '../dumps/recognise';
import { DumpSession } from '../dumps/session';
import { readDumpStream } from '../dumps/stream';
import { ExitStatus, Failure } from './failure';
import { type Input, nameOf } from './files';
import type { SettingsFlags } from './settings';

async function readDumpFile({ file, size, chunks }: Input): Promise<Dump> {
  const dump = await readDumpStream(chunks, size);
  if (!dump) throw new Failure(`${nameOf(file)}: ${TOO_LARGE}`);
  return dump;
}

function momentOf(dump: Dump, stage: string | undefined) {
  const moment = chooseStage(dump, stage);
  if (typeof moment === 'string') throw new Failure(moment, ExitStatus.usage);
  return moment;
}

export async function loadDump(input: Input, { stage, verify }: SettingsFlags): Promise<DumpSession> {
  const dump = await readDumpFile(input);
  return new DumpSession(dump, momentOf(dump, stage), { verify });
}

/** What a link holds of it. */
export async function condenseDump(input: Input, { stage }: SettingsFlags): Promise<string> {
  const dump = await readDumpFile(input);
  momentOf(dump, stage);
  const text = condense(dump);
  if (!isPastSourceLimit(text)) return text;
  throw new Failure(
    `${nameOf(input.file)}: its changes come to more than the ${SOURCE_LIMIT} that a link holds. Drop the file on the page, or make it with -filter-print-funcs`,
  );
}
