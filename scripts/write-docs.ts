import { writeFileSync } from 'node:fs';
import { referenceText } from './reference';

writeFileSync(new URL('../docs/passes/reference.md', import.meta.url), referenceText());
