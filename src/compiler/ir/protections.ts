/** The attributes, module flags and target features by which IR asks for hardened or instrumented code. */
import { attributeValue, findAttribute, hasAttribute } from './attributes';
import type { IrFunction } from './function';

export interface Protection {
  /** An attribute as it is spelled, `!` and a module flag's name, or `+` and a target feature. */
  readonly key: string;
  /** Matches the triples of the machines on which it means something. LLVM leaves it out elsewhere. */
  readonly machines: RegExp;
  readonly isSupported: boolean;
}

const [anywhere, x86, arm64, power, windows] = [/./, /^(x86_64|i.86)/, /^aarch64/, /^powerpc/, /windows/];

const listed = (isSupported: boolean, machines: RegExp, keys: string): Protection[] =>
  keys.split(/\s+/).map((key) => ({ key, machines, isSupported }));

const protections: readonly Protection[] = [
  listed(true, anywhere, '"probe-stack" "zero-call-used-regs" "stackrealign" alignstack'),
  listed(true, x86, '!cf-protection-branch !cf-protection-return'),
  listed(
    true,
    arm64,
    '"branch-target-enforcement" "sign-return-address" !branch-target-enforcement !sign-return-address !guarded-control-stack',
  ),
  listed(
    false,
    anywhere,
    `safestack shadowcallstack speculative_load_hardening !kcfi "split-stack" "fentry-call"
     "patchable-function" "patchable-function-entry" "patchable-function-prefix"
     "instrument-function-entry" "instrument-function-entry-inlined"
     "instrument-function-exit" "instrument-function-exit-inlined"
     "function-instrument" "xray-instruction-threshold"`,
  ),
  listed(
    false,
    x86,
    `fn_ret_thunk_extern !function_return_thunk_extern +retpoline +retpoline-indirect-calls +retpoline-indirect-branches
     +retpoline-external-thunk +lvi-cfi +lvi-load-hardening +seses +harden-sls-ret +harden-sls-ijmp`,
  ),
  listed(
    false,
    arm64,
    `sanitize_memtag "branch-protection-pauth-lr" !branch-protection-pauth-lr "ptrauth-returns" "ptrauth-calls"
     "ptrauth-auth-traps" "ptrauth-indirect-gotos" !ptrauth-elf-got "aarch64-jump-table-hardening"
     +harden-sls-retbr +harden-sls-blr`,
  ),
  listed(false, /^riscv/, '!cf-branch-label-scheme "hw-shadow-stack"'),
  listed(false, power, '+rop-protect'),
  listed(false, windows, '!cfguard !ehcontguard'),
].flat();

const OFF: readonly unknown[] = [undefined, 0, '0', 'false', 'none', 'skip', 'xray-never'];

/** Whether the value of an attribute or a module flag switches it on. */
export const isOn = (value: string | number | undefined): boolean => !OFF.includes(value);

export function targetFeatures({ attributes }: IrFunction): string[] {
  return attributeValue(attributes, 'target-features')?.split(',') ?? [];
}

export function protectionsOf(fn: IrFunction): Protection[] {
  const features = targetFeatures(fn);
  return protections.filter(({ key }) => {
    if (key[0] === '!') return isOn(fn.module.moduleFlag(key.slice(1)));
    if (key[0] === '+') return features.includes(key);
    return key[0] === '"' ? isOn(attributeValue(fn.attributes, key.slice(1, -1))) : hasAttribute(fn.attributes, key);
  });
}

export function describeProtection({ key }: Protection): string {
  if (key[0] === '!') return `the module flag "${key.slice(1)}"`;
  return key[0] === '+' ? `the target feature ${key}` : `the attribute ${key}`;
}

/** From the weakest. */
const protectorLevels = ['ssp', 'sspstrong', 'sspreq'] as const;

export function stackProtectorOf({ attributes }: IrFunction): (typeof protectorLevels)[number] | undefined {
  return protectorLevels.findLast((level) => hasAttribute(attributes, level));
}

/** The least size of an array that `ssp` protects. */
export const protectedBufferBytes = ({ attributes }: IrFunction): number =>
  Number(attributeValue(attributes, 'stack-protector-buffer-size') ?? 8);

/** Names a protection that the callee's code would lose as a part of the caller. */
export function protectionLostIn(caller: IrFunction, callee: IrFunction): string | undefined {
  const [level, callerLevel] = [stackProtectorOf(callee), stackProtectorOf(caller)];
  if (level && (!callerLevel || protectorLevels.indexOf(callerLevel) < protectorLevels.indexOf(level))) {
    return `the attribute ${level}`;
  }
  if (callerLevel === 'ssp' && level && protectedBufferBytes(callee) < protectedBufferBytes(caller)) {
    return 'its "stack-protector-buffer-size"';
  }
  if (caller.attributes === callee.attributes) return undefined;
  const differs = (name: string) =>
    findAttribute(callee.attributes, name)?.text !== findAttribute(caller.attributes, name)?.text;
  const own = protectionsOf(caller);
  const lost = protectionsOf(callee).find((protection) => !own.includes(protection) || differs(protection.key));
  if (lost) return describeProtection(lost);
  const probeSize = '"stack-probe-size"';
  return hasAttribute(callee.attributes, probeSize) && differs(probeSize) ? `its ${probeSize}` : undefined;
}
