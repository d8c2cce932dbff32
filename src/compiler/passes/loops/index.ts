export {
  cloneLoop,
  decideExit,
  type LoopCopy,
  peelIteration,
  peelLastIteration,
  repeatBody,
  stopAfter,
  unrollCompletely,
} from './clone-loop';
export { derivedName, ensurePreheader, establishForm, type LoopForm, moveHints } from './form';
export {
  anchorOf,
  findRealCall,
  growthObstacle,
  growthRemarkCodes,
  loopLabel,
  type Obstacle,
  sizeOf,
  structuralObstacle,
  structuralRemarkCodes,
} from './obstacles';
export { blockOfUse, SsaUpdater } from './ssa-updater';
export { type LoopVisitor, type Rewrite, transformLoops } from './transform-loops';
