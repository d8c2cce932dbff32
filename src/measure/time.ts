/** Checks that builds of a function agree, and times them in turns, over growing counts. */
import { AssemblyError } from '../compiler/targets/wasm32/binary';
import { Instance, lanesAt } from './instance';
import type { BufferPlan, Build, Measurement, Point, Scenario, Spread } from './protocol';

const COUNTS = [16, 64, 256, 1024, 4096, 16_384, 65_536, 262_144];
const MAX_BYTES = 64 << 20;
/** A browser's clock may tick only ten times in a millisecond. */
const SAMPLE_MS = 4;
const SAMPLES = 9;
/** The next count would take many times longer. */
const LONG_CALL_MS = 2;
/** An engine optimises only code that has run for a while, and does so on another thread. */
const WARM_UP_ROUNDS = 6;
const MOST_RELATIVE_ERROR = 1e-3;

type Agreement = 'same' | 'rounded' | 'different';

function compareFloats(a: number, b: number): Agreement {
  if (a === b || Object.is(a, b)) return 'same';
  return Math.abs(a - b) <= MOST_RELATIVE_ERROR * Math.max(1, Math.abs(a)) ? 'rounded' : 'different';
}

function compareBuffers({ isFloat, laneBytes }: BufferPlan, ...both: Uint8Array[]): Agreement {
  if (!isFloat || laneBytes < 4 || laneBytes > 8)
    return both[0].every((byte, at) => byte === both[1][at]) ? 'same' : 'different';
  const [a, b] = both.map(
    ({ buffer, byteOffset, length }) =>
      new (laneBytes === 4 ? Float32Array : Float64Array)(buffer as ArrayBuffer, byteOffset, length / laneBytes),
  );
  let agreement: Agreement = 'same';
  for (let lane = 0; lane < a.length && agreement !== 'different'; lane++)
    if (a[lane] !== b[lane] && !Object.is(a[lane], b[lane])) agreement = compareFloats(a[lane], b[lane]);
  return agreement;
}

function millisecondsOf(instance: Instance, times: number): number {
  const start = performance.now();
  instance.call(times);
  return performance.now() - start;
}

/** How many calls make a sample. */
function callsInSample(instance: Instance): number {
  let times = 1;
  while (millisecondsOf(instance, times) < SAMPLE_MS) times *= 2;
  return times;
}

/** A pause may have made `calls` too few for the clock to see, so it goes on until enough time has passed. */
function nanosecondsForEach(instance: Instance, calls: number): number {
  let [milliseconds, made] = [0, 0];
  while (milliseconds < SAMPLE_MS / 2) {
    const more = made || calls;
    milliseconds += millisecondsOf(instance, more);
    made += more;
  }
  return (1e6 * milliseconds) / made;
}

async function warmUp(instances: readonly Instance[]): Promise<void> {
  for (let round = 0; round < WARM_UP_ROUNDS; round++) {
    instances.forEach(callsInSample);
    await new Promise((resolve) => setTimeout(resolve, SAMPLE_MS));
  }
}

/** In nanoseconds for each call. */
function sample(instances: readonly Instance[], count: number): Spread[] {
  const calls = instances.map(callsInSample);
  const samples = instances.map((): number[] => []);
  for (let round = 0; round < SAMPLES; round++) {
    for (const [index, instance] of instances.entries()) {
      // Work in place would drift towards infinities or subnormals.
      instance.prepare(count);
      samples[index].push(nanosecondsForEach(instance, calls[index]));
    }
  }
  return samples.map((times) => {
    const [low, median, high] = [1, 2, 3].map((quarter) => times.sort((a, b) => a - b)[((SAMPLES - 1) * quarter) / 4]);
    return { low, median, high };
  });
}

const [CHAIN, CHAIN_TRIPS] = [16, 4096];
/** Each step waits for the one before, and takes one cycle on any processor. */
const clock = `.functype chain (i32, i32) -> (i32)\nchain:\nloop\nlocal.get 1
${'i32.const 5\ni32.rotl\nlocal.get 0\ni32.xor\n'.repeat(CHAIN / 2)}local.set 1
local.get 0\ni32.const 1\ni32.sub\nlocal.tee 0\nbr_if 0\nend_loop\nlocal.get 1\nend_function`;

async function clockRate(): Promise<number> {
  const trips = { kind: 'number', value: { at: CHAIN_TRIPS, step: 0 }, isWide: false } as const;
  const chain = await Instance.of(
    { title: 'the clock', assembly: clock },
    { symbol: 'chain', count: 1, returnsFloat: false, args: [trips, trips], buffers: [] },
  );
  chain.prepare(1);
  await warmUp([chain]);
  return (CHAIN * CHAIN_TRIPS) / sample([chain], 1)[0].low;
}

/** The count, or its square if an array grows so. */
const elementsAt = (count: number, { buffers }: Scenario): number =>
  count ** Math.max(1, ...buffers.map(({ degree }) => degree));

/** `onPoint` hears of each count as it is done. */
export async function measure(
  builds: readonly Build[],
  scenario: Scenario,
  onPoint?: (sofar: Measurement) => void,
): Promise<Measurement> {
  const points: Point[] = [];
  const result = { points, roundsDifferently: false, cyclesPerNanosecond: await clockRate() };
  const grows = scenario.args.some(
    (argument) => (argument.kind === 'number' ? argument.value : argument.offset).step !== 0,
  );
  const bytesAt = (count: number) =>
    scenario.buffers.reduce((sum, plan) => sum + plan.laneBytes * lanesAt(plan, count, scenario), 0);
  let count = 0;
  try {
    const instances = await Promise.all(builds.map((build) => Instance.of(build, scenario)));
    for (count of grows ? COUNTS.filter((each) => bytesAt(each) <= MAX_BYTES) : [1]) {
      for (const instance of instances) instance.prepare(count);
      const values = instances.map((instance) => instance.call());
      for (const [index, { buffers }] of instances.entries()) {
        const [ours, theirs] = [values[0], values[index]];
        const areFloats = scenario.returnsFloat && typeof ours === 'number' && typeof theirs === 'number';
        const agreements = scenario.buffers.map((plan, at): [string, Agreement] => [
          plan.name,
          compareBuffers(plan, instances[0].buffers[at], buffers[at]),
        ]);
        agreements.push([
          'the result',
          areFloats ? compareFloats(ours, theirs) : ours === theirs ? 'same' : 'different',
        ]);
        const [wrong] = agreements.find(([, agreement]) => agreement === 'different') ?? [];
        if (wrong)
          return {
            ...result,
            problem: `For a count of ${count}, “${builds[0].title}” and “${builds[index].title}” differ in ${wrong}, so that was not timed.`,
          };
        result.roundsDifferently ||= agreements.some(([, agreement]) => agreement === 'rounded');
      }
      if (points.length === 0) await warmUp(instances);
      const calls = sample(instances, count);
      const elements = elementsAt(count, scenario);
      points.push({
        count,
        times: calls.map(({ low, median, high }) => ({
          low: low / elements,
          median: median / elements,
          high: high / elements,
        })),
      });
      onPoint?.(result);
      if (calls.some(({ median }) => median > 1e6 * LONG_CALL_MS)) break;
    }
  } catch (error) {
    if (error instanceof AssemblyError) return { ...result, problem: `${error.message}.` };
    if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) throw error;
    return { ...result, problem: `For a count of ${count}, the function traps on made-up inputs: ${error.message}.` };
  }
  return result;
}
