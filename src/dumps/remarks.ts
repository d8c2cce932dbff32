/** LLVM's remarks as compilers print them: clang for `-Rpass`, opt and llc for `-pass-remarks`, rustc for `-C remark`. */
import { withoutTerminalCodes, withPlainLines } from '../compiler/ir/reader/plain-text';
import type { LlvmRemark } from '../document/document';

type Place = Pick<LlvmRemark, 'file' | 'line' | 'column'>;

const CLANG = /^(?:(.*?): )?remark: (.*)/;
const RUSTC = /^note: (.*) ([\w-]+) \((success|missed|analysis)\): (.*)/;
const FLAG = / ?\[-Rpass(-missed|-analysis)?(?:=([^\]]*))?\]$/;
/** `a.c:5:3`, or `a.c(5,3)` from clang-cl, after any mark of a build tool's. */
const PLACE = /^(?:\d+>|\S*\d\d:\d\d:\d\d\S* )?(.*?)(?::(\d+)(?::(\d+))?|\((\d+)(?:,(\d+))?\) ?)$/;

/** A remark may go on in a sentence on the next line. */
export const continuesRemark = (line: string): boolean => /^(?!In file )[A-Z][a-z]+ [a-z]/.test(line);

function placeOf(text = ''): Place {
  const [file, line, column] = PLACE.exec(text)?.slice(1).filter(Boolean) ?? [];
  return Number(line) > 0 ? { file, line: Number(line), column: Number(column ?? 0) } : {};
}

function remarkIn(text: string): LlvmRemark | undefined {
  const rust = RUSTC.exec(text);
  if (rust) {
    const [, place, pass, kind, message] = rust;
    return {
      pass,
      kind: kind === 'success' ? 'applied' : kind === 'missed' ? kind : 'note',
      message,
      ...placeOf(place),
    };
  }
  const [, place, said] = CLANG.exec(text) ?? [];
  if (said === undefined) return undefined;
  const flag = FLAG.exec(said);
  if (flag) {
    const kind = flag[1] === '-missed' ? 'missed' : flag[1] ? 'note' : 'applied';
    return { pass: flag[2] ?? '', kind, message: said.slice(0, flag.index), ...placeOf(place) };
  }
  // opt and llc put the place second, and name neither the pass nor the kind.
  const [, own, message = said] = /^(.*?:\d+:\d+): (.*)/.exec(said) ?? [];
  const isOfVectoriser = /^(loop not vectorized|(vectorized|interleaved) (\w+ )?loop|the cost-model )/.test(message);
  const kind = /^(vectorized|interleaved) /.test(message)
    ? 'applied'
    : /^loop not vectorized( \(|$)/.test(message)
      ? 'missed'
      : 'note';
  return { pass: isOfVectoriser ? 'loop-vectorize' : '', kind, message, ...placeOf(own ?? place) };
}

/** Whatever else the compiler printed is passed over. */
export function readRemarks(text: string): LlvmRemark[] {
  const lines = withoutTerminalCodes(withPlainLines(text))
    .split('\n')
    .map((line) => line.trim());
  return lines.flatMap((line, index) => {
    const goesOn = !FLAG.test(line) && continuesRemark(lines[index + 1] ?? '');
    return remarkIn(goesOn ? `${line} ${lines[index + 1]}` : line) ?? [];
  });
}
