/** The command was called wrongly: exit status 2. Every other error gives 1. */
export class UsageError extends Error {}
