import { fileURLToPath } from 'node:url';
import { describeFileTests } from './support/file-tests/runner';
import { irFilesIn } from './support/shared';

describeFileTests('file tests', irFilesIn(fileURLToPath(new URL('files', import.meta.url))));
