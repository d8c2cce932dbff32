import { expose } from 'comlink';
import { CompilerService } from './service';

expose(new CompilerService());
