/** Collects what the passes say about one function. Lines stay relative to it, so a log survives edits elsewhere. */

import type { Origin } from '../ir/origin';
import type { Capabilities } from '../passes/capabilities';
import type { Callees, Located, PassContext, PassInfo, Remarks, Suggestion } from '../passes/pass';
import type { Insight, Remark } from './results';

export interface LoggedRemark extends Pick<Remark, 'pass' | 'kind' | 'code' | 'message'> {
  readonly origin: Origin;
  readonly suggestion: Suggestion | undefined;
}

export class PassLog {
  readonly remarks: LoggedRemark[] = [];
  readonly counters: Record<string, Record<string, number>> = {};
  private insights: Insight[] = [];
  /** The one that is running. */
  private pass: PassInfo = { name: '', description: '' };

  constructor(
    private readonly isWatched: boolean,
    /** Refuses remark codes and counters that a pass has not declared. */
    private readonly isStrict: boolean,
    private readonly callees: Callees,
  ) {}

  contextFor(pass: PassInfo, target: Capabilities, options: PassContext['options']): PassContext {
    this.pass = pass;
    const { count, explain } = this.services;
    return { callees: this.callees, target, options, remarks: this.reporter, count, explain };
  }

  private readonly reporter: Remarks = {
    applied: (at, code, message) => this.remark('applied', at, code, message, undefined),
    missed: (at, code, message, suggestion) => this.remark('missed', at, code, message, suggestion),
    note: (at, code, message) => this.remark('note', at, code, message, undefined),
  };

  private readonly services: Pick<PassContext, 'count' | 'explain'> = {
    count: (counter, amount = 1) => this.count(counter, amount),
    explain: (kind, describe) => {
      if (this.isWatched) this.insights.push({ kind, data: describe() } as Insight);
    },
  };

  private count(counter: string, amount: number): void {
    const { pass } = this;
    if (this.isStrict && !pass.counters?.[counter]) throw new Error(`"${counter}" is not among its counters`);
    if (amount === 0) return;
    const own = this.counters[pass.name] ?? {};
    this.counters[pass.name] = own;
    own[counter] = (own[counter] ?? 0) + amount;
  }

  private remark(
    kind: Remark['kind'],
    { origin }: Located,
    code: string,
    message: string,
    suggestion: Suggestion | undefined,
  ): void {
    const { pass } = this;
    if (this.isStrict && !pass.remarkCodes?.[code]) throw new Error(`"${code}" is not among its remarkCodes`);
    this.remarks.push({ pass: pass.name, kind, code, message, origin, suggestion });
  }

  /** Those given since the last call. */
  takeInsights(): Insight[] {
    const { insights } = this;
    this.insights = [];
    return insights;
  }
}
