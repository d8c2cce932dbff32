/** The compiler's messages are clauses. This makes one stand alone. */
export function sentence(clause: string): string {
  return `${clause[0].toUpperCase()}${clause.slice(1)}.`;
}
