import { expose } from 'comlink';
import { layOut } from './layout';

expose({ layOut });
