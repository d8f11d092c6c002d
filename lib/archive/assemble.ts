import type { Decision } from '../decision/model';
import { fromPayload } from './payload';
import type { Db } from './tables';

export interface Assembled {
  decision: Decision;
  firstSeen: number;
  retainFrom: number;
}

/** Builds decisions from their records. `atHand` holds records that need not be read back. */
export async function assemble(
  db: Db,
  ids: string[],
  atHand = new Map<string, Decision>(),
): Promise<Map<string, Assembled>> {
  const ofDecisions = db.selectFrom('records').where('decision_id', 'in', ids);
  const records = await ofDecisions
    .select(['id', 'decision_id', 'kept', 'cluster', 'first_seen', 'retain_from'])
    .$if(atHand.size === 0, (query) => query.select('payload'))
    .execute();
  const aliases = await ofDecisions
    .innerJoin('aliases', 'record_id', 'id')
    .select(['alias', 'record_id'])
    .orderBy('alias')
    .execute();

  const assembled = new Map<string, Assembled>();
  for (const record of records) {
    const stored = atHand.get(record.id) ?? fromPayload(record.payload ?? (await readPayload(db, record.id)));
    const decision: Decision = {
      ...stored,
      aliases: aliases.flatMap(({ alias, record_id }) => (record_id === record.id ? alias : [])),
      cluster: record.cluster,
      kept: record.kept === 1,
    };
    assembled.set(record.decision_id, { decision, firstSeen: record.first_seen, retainFrom: record.retain_from });
  }
  return assembled;
}

async function readPayload(db: Db, id: string): Promise<Uint8Array> {
  return (await db.selectFrom('records').select('payload').where('id', '=', id).executeTakeFirstOrThrow()).payload;
}
