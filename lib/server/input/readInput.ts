import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Decision } from '../../decision/model';
import { readDocuments, type TextSource } from '../../formats/documents/readDocuments';
import { Reader, type ReadingNotes } from '../../formats/Reader';

/** Throws `InputError` if the file cannot be parsed, possibly after some of its decisions were given. */
export async function readInput(source: TextSource, take: (decision: Decision) => void): Promise<ReadingNotes> {
  const reader = new Reader();
  for await (const documents of readDocuments(source)) {
    for (const document of documents) for (const decision of reader.read(document)) take(decision);
    // Input that is already in memory would otherwise starve the live watch.
    await nextTurn();
  }
  return reader.notes();
}
