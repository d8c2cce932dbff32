export const ExitStatus = { failed: 1, usage: 2 } as const;

/** Ends the command with a one-line message. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly status: number = ExitStatus.failed,
  ) {
    super(message);
  }
}
