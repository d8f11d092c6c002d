import type { ImportProgress, ImportResult } from '../../api/responses';
import { storeImport } from '../../archive/imports';
import type { Db } from '../../archive/tables';
import type { Input } from './openInput';
import { readInput } from './readInput';
import { Spool } from './Spool';

/** Resolves after the last commit. An input that cannot be parsed throws before the first. */
export async function importInput(
  db: Db,
  input: Input,
  onProgress: (progress: ImportProgress) => void,
): Promise<ImportResult> {
  const { name } = input;
  const spool = new Spool();
  try {
    const notes = await readInput(input, (decision) => {
      spool.add(input.demo ? { ...decision, demo: true } : decision);
      onProgress({ name, phase: 'reading', decisions: spool.length, fraction: input.progress() });
    });
    const stored =
      spool.length === 0
        ? { importId: null, added: 0, replaced: 0, unchanged: 0 }
        : await storeImport(db, { name, digest: input.digest(), notes, decisions: spool }, Date.now(), (decisions) =>
            onProgress({ name, phase: 'storing', decisions, fraction: decisions / spool.length }),
          );
    return { name, decisions: spool.length, ...stored, ...notes };
  } finally {
    spool.close();
  }
}
