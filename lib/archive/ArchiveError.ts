/** The archive cannot be opened or used, for a reason that the message explains to the user. */
export class ArchiveError extends Error {}
