import type { Decision } from '../decision/model';
import { assemble } from './assemble';
import { fitRow } from './fitKeys';
import { regroup, type Spot } from './regroup';
import { correctRoleCounts } from './roleCounts';
import { correctCounts } from './rollup';
import { toRow } from './rows';
import type { Db } from './tables';
import { bumpRevision, inChunks } from './write';

/** Brings the rows and counts of these decisions into line with their records, of which there may be none left. */
export async function refreshDecisions(tx: Db, ids: Iterable<string>, atHand?: Map<string, Decision>): Promise<void> {
  for (const chunk of inChunks([...new Set(ids)])) {
    const removed = await tx.deleteFrom('decisions').where('id', 'in', chunk).returningAll().execute();
    const added = [...(await assemble(tx, chunk, atHand)).values()].map(({ decision, ...times }) =>
      fitRow(tx, toRow(decision, times)),
    );
    if (added.length > 0) await tx.insertInto('decisions').values(added).execute();
    await correctCounts(tx, removed, added);
    await correctRoleCounts(tx, removed, added);
    await bumpRevision(tx);
  }
}

export async function deleteRecords(tx: Db, ids: string[]): Promise<void> {
  const deleted: (Spot & { decision_id: string })[] = [];
  for (const chunk of inChunks(ids)) {
    await tx.deleteFrom('aliases').where('record_id', 'in', chunk).execute();
    await tx.deleteFrom('displaced').where('record_id', 'in', chunk).execute();
    await tx.deleteFrom('import_records').where('record_id', 'in', chunk).execute();
    deleted.push(
      ...(await tx.deleteFrom('records').where('id', 'in', chunk).returning(['decision_id', 'topic', 'at']).execute()),
    );
  }
  await refreshDecisions(tx, [...deleted.map(({ decision_id }) => decision_id), ...(await regroup(tx, deleted))]);
}
