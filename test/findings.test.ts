import { describeFileTests } from './support/file-tests/runner';
import { irFilesIn } from './support/shared';

/** Those that stand alone and return 0 when they are right. The tests of each kind use the others. */
const SELF_CHECKING = /^crashes\/|inline-big-frame|ctlz-one-operand|number-touches-type/;

describeFileTests(
  'findings',
  irFilesIn('test/findings')
    .filter(({ name }) => SELF_CHECKING.test(name))
    .map((file) => ({ ...file, text: `${file.text}\n; run: @main() == 0\n` })),
);
