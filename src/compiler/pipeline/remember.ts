/** Looks `key` up, or computes it and drops the entry that has gone unused for longest. */
export function remember<T>(cache: Map<string, T>, limit: number, key: string, compute: () => T): T {
  const value = cache.get(key) ?? compute();
  cache.delete(key);
  cache.set(key, value);
  if (cache.size > limit) cache.delete(cache.keys().next().value as string);
  return value;
}
