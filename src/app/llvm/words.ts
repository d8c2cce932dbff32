import type { LlvmRemark } from '../../document/document';
import { KEY_PREFIX } from '../../dumps/model';

/** A stage of LLVM's where it is plain whose it is: `GVNPass#2`. */
export const stageName = (key: string): string => key.replace(KEY_PREFIX, '');

/** From IR's spelling, such as `vscale x 4`. */
export const lanesInWords = (lanes: string): string => `${lanes.replace(' x ', ' × ')} lane${lanes === '1' ? '' : 's'}`;

export const placeOf = ({ file, line }: LlvmRemark): string => (file ? `${file.replace(/.*[\\/]/, '')}:${line}` : '');
