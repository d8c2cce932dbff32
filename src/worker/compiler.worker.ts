import { expose } from 'comlink';
import { withLazyTargets } from './lazy-targets';
import { CompilerService } from './service';

expose(withLazyTargets(new CompilerService()));
