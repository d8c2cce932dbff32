import { expose } from 'comlink';
import { FrontEndService } from './front-end-service';

expose(new FrontEndService());
