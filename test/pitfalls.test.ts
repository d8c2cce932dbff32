import { describeFileTests } from './support/file-tests/runner';
import { irFilesIn } from './support/shared';

const pitfalls = irFilesIn('test/pitfalls');
const demanding = (directives) => pitfalls.map((file) => ({ ...file, text: `${file.text}\n${directives}\n` }));

describeFileTests('pitfalls with the default passes', demanding('; run: @main() == 0'));
describeFileTests('pitfalls with no passes', demanding('; passes: none\n; run: @main() == 0'));
