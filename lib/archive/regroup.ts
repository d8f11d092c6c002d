import { groupRecords, MERGE_WINDOW_MS } from '../decision/attempt/groupRecords';
import type { Db, RecordTable } from './tables';

export type Spot = Pick<RecordTable, 'topic' | 'at'>;

/** A record makes those within one window clear or ambiguous, and they are grouped with those within another. */
const AFFECTED_MS = 2 * MERGE_WINDOW_MS;
/** The groups of those reach one window further, and judging their members takes one more. */
const NEEDED_MS = 4 * MERGE_WINDOW_MS;

/** Merges or parts the records around places where one has come, changed or gone. Returns the decisions concerned. */
export async function regroup(tx: Db, spots: Spot[]): Promise<string[]> {
  const concerned: string[] = [];
  for (const { topic, at } of spots) {
    if (topic === null || at === null) continue;
    const nearby = await tx
      .selectFrom('records')
      .select(['id', 'decision_id', 'at', 'source', 'request_id as requestId', 'cluster', 'richness'])
      .where('topic', '=', topic)
      .where((eb) => eb.between('at', at - NEEDED_MS, at + NEEDED_MS))
      .$narrowType<{ at: number; richness: number }>()
      .execute();
    for (const group of groupRecords(nearby.map((record) => ({ ...record, topic })))) {
      if (group.every((record) => Math.abs(record.at - at) > AFFECTED_MS)) continue;
      for (const moved of group.filter(({ decision_id }) => decision_id !== group[0].id)) {
        await tx.updateTable('records').set({ decision_id: group[0].id }).where('id', '=', moved.id).execute();
        concerned.push(moved.decision_id, group[0].id);
      }
    }
  }
  return concerned;
}
