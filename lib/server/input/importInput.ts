import { randomUUID } from 'node:crypto';
import type { ImportProgress, ImportResult } from '../../api/responses';
import { ImportWriter } from '../../archive/ImportWriter';
import type { Db } from '../../archive/tables';
import { Reader } from '../../formats/Reader';
import type { Input } from './openInput';
import { readInput } from './readInput';
import { Spool } from './Spool';

/**
 * Resolves after the last commit. An input that cannot be parsed throws before the first. A piped log is stored as it
 * comes, since it cannot fail to parse and may never end.
 */
export async function importInput(
  db: Db,
  input: Input,
  onProgress: (progress: ImportProgress) => void,
): Promise<ImportResult> {
  const { name } = input;
  const reader = new Reader();
  const spool = new Spool();
  let writer: ImportWriter | undefined;
  let isPipedLog = false;
  const onLog = (): void => {
    isPipedLog = input.size === undefined;
    input.onLog?.();
  };
  try {
    for await (const decisions of readInput({ ...input, onLog }, reader)) {
      if (isPipedLog)
        await (writer ??= await ImportWriter.begin(db, name, randomUUID(), Date.now())).add(decisions, Date.now());
      else {
        for (const decision of decisions) spool.add(input.demo ? { ...decision, demo: true } : decision);
        onProgress({ name, phase: 'reading', decisions: spool.length, fraction: input.progress() });
      }
    }
    const notes = reader.notes();
    const pipelines = reader.pipelines.length;
    if (!writer && spool.length + pipelines === 0)
      return {
        name,
        importId: null,
        decisions: 0,
        records: 0,
        added: 0,
        replaced: 0,
        unchanged: 0,
        pipelines,
        ...notes,
      };

    writer ??= await ImportWriter.begin(db, name, input.digest(), Date.now());
    await writer.addPipelines(reader.pipelines);
    await writer.add(spool, Date.now(), (decisions) =>
      onProgress({ name, phase: 'storing', decisions, fraction: decisions / spool.length }),
    );
    return { name, pipelines, ...(await writer.finish(notes)), ...notes };
  } finally {
    spool.close();
  }
}
