import type { Argument, Instruction } from './values';

/**
 * A map from instructions and arguments that needs no hashing: each remembers its own index. So a value can be in only
 * one table at a time, and being put in another takes it out of the first.
 */
export class ValueTable<T> {
  private readonly keys: (Instruction | Argument)[] = [];
  private readonly entries: T[] = [];

  get(key: Instruction | Argument): T | undefined {
    const index = key.tableIndex;
    return index < this.keys.length && this.keys[index] === key ? this.entries[index] : undefined;
  }

  set(key: Instruction | Argument, entry: T): void {
    key.tableIndex = this.keys.push(key) - 1;
    this.entries.push(entry);
  }
}
