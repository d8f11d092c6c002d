/** The archive cannot be opened, or is not one that this release can read. */
export class ArchiveError extends Error {}

/** The database server does not answer for now. */
export class ArchiveAway extends Error {
  override readonly name = 'ArchiveAway';
}

/** By name, as Next bundles its own copy of the class. */
export function isArchiveAway(error: unknown): boolean {
  return (error as Error).name === 'ArchiveAway';
}
