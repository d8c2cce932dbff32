import { expect, test } from 'vitest';
import { Image } from '../../src/compiler/exec/image';
import { World } from '../../src/compiler/exec/world';
import { printFunction } from '../../src/compiler/ir/printer';
import { compileFunction } from '../../src/compiler/pipeline/driver';
import { irLauncher, irProgram } from '../../src/compiler/pipeline/runnable';
import { Session } from '../../src/compiler/pipeline/session';
import { Random } from '../support/random';
import { RandomBranches } from './random-branches';
import { RandomFunction } from './random-functions';

/** `FUNCTIONS=20000 FIRST=1000` searches further. */
const count = Number(process.env.FUNCTIONS ?? 500);
const first = Number(process.env.FIRST ?? 0);
const passes = [
  'mem2reg',
  'early-cse',
  'simplify',
  'simplify-cfg',
  'dce',
  'cse',
  'clean-up',
  'propagate',
  'reassociate',
];
const acrossBlocks = [
  'early-cse',
  'simplify',
  'simplify-cfg',
  'jump-thread',
  'propagate',
  'resimplify',
  'dse',
  'loop-rotate',
  'bounds-checks',
  'reassociate',
  'load-pre',
];
const edges = [0n, 1n, 2n, 127n, 128n, 129n, 254n, 255n];

const trapped = ({ kind }) => kind === 'exited';

function faultIn(seed, Generator, choosePasses) {
  const random = new Random(seed);
  const source = new Generator(random).text();
  const session = new Session();
  const errors = session.load(source).diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) return `${errors[0].message}\n${source}`;
  const plan = session.plan({ passes: choosePasses(random) });
  const { optimised, compilation } = compileFunction(session.module.definitions()[0], plan, 'ir', { verify: true });
  if (!optimised) return `${compilation.failure.message}\n${source}`;

  const image = new Image(session.module, 1);
  const [before, after] = [undefined, () => optimised].map((version) =>
    irLauncher(irProgram(image, plan.target, false, version), 'f'),
  );
  const pairs = edges.flatMap((a) =>
    edges
      .map((b) => [a, b])
      .concat([
        [a, random.bits(8)],
        [random.bits(8), a],
        [random.bits(8), random.bits(8)],
      ]),
  );
  for (const args of pairs) {
    const [old, now] = [before, after].map((launch) => launch(new World(image, { stepLimit: 1e4 }), args).finish());
    const isSame = now.kind === 'returned' && (old.value === undefined || now.value === old.value);
    if (old.kind === 'returned' ? isSame : !trapped(old) || trapped(now)) continue;
    return `seed ${seed}: (${args}) gave ${old.value ?? old.reason}, and now ${now.value ?? now.reason}\n${source}\n${printFunction(optimised)}`;
  }
  return undefined;
}

test('the clean-up passes keep the meaning of random functions, poison included', () => {
  for (let seed = first; seed < first + count; seed++) {
    const choose = (random) => (seed % 2 === 0 ? passes : random.shuffled(passes).slice(0, 4));
    expect(faultIn(seed, RandomFunction, choose)).toBeUndefined();
  }
}, 600_000);

test('the passes that look across blocks keep the meaning of random branches, failed checks included', () => {
  for (let seed = first; seed < first + count / 4; seed++) {
    const choose = (random) => ['mem2reg', ...(seed % 2 === 0 ? acrossBlocks : random.shuffled(acrossBlocks))];
    expect(faultIn(seed, RandomBranches, choose)).toBeUndefined();
  }
}, 600_000);
