/** Collects what the passes say about one function. Lines stay relative to it, so a log survives edits elsewhere. */
import type { Origin } from '../ir/origin';
import type { Capabilities } from '../passes/capabilities';
import type { Located, PassContext, PassInfo, Suggestion } from '../passes/pass';
import type { Insight, Remark } from './results';

export interface LoggedRemark extends Pick<Remark, 'pass' | 'kind' | 'code' | 'message'> {
  readonly origin: Origin;
  readonly suggestion: Suggestion | undefined;
}

export class PassLog {
  readonly remarks: LoggedRemark[] = [];
  readonly counters: Record<string, Record<string, number>> = {};
  private insights: Insight[] = [];

  constructor(
    private readonly isWatched: boolean,
    /** Refuses remark codes and counters that a pass has not declared. */
    private readonly isStrict: boolean,
  ) {}

  contextFor(pass: PassInfo, target: Capabilities, options: PassContext['options']): PassContext {
    const remark = (kind: Remark['kind']) => (at: Located, code: string, message: string, suggestion?: Suggestion) => {
      if (this.isStrict && !pass.remarkCodes?.[code]) throw new Error(`"${code}" is not among its remarkCodes`);
      this.remarks.push({ pass: pass.name, kind, code, message, origin: at.origin, suggestion });
    };
    return {
      target,
      options,
      remarks: { applied: remark('applied'), missed: remark('missed'), note: remark('note') },
      count: (counter, amount = 1) => {
        if (this.isStrict && !pass.counters?.[counter]) throw new Error(`"${counter}" is not among its counters`);
        if (amount === 0) return;
        this.counters[pass.name] ??= {};
        this.counters[pass.name][counter] = (this.counters[pass.name][counter] ?? 0) + amount;
      },
      explain: (kind, describe) => {
        if (this.isWatched) this.insights.push({ kind, data: describe() } as Insight);
      },
    };
  }

  /** Those given since the last call. */
  takeInsights(): Insight[] {
    const { insights } = this;
    this.insights = [];
    return insights;
  }
}
