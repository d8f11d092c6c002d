import { sql } from 'kysely';
import type { Db } from '../tables';
import { columnsFor } from './columns';

export async function prepareForTeams(db: Db): Promise<void> {
  const { required } = columnsFor(db);
  const states = required(db.schema.createTable('cluster_states'), 'text', ['cluster', 'content']);
  await required(states, 'bigint', ['reported_at'])
    .addPrimaryKeyConstraint('cluster_states_key', ['cluster'])
    .execute();

  await sql`insert into counts
      (tier, period, value, cluster, scope, outcome, last_step, certainty, pipeline, event_type, zone, evidence, total)
    select tier || ', coarse', period, value, cluster, scope, outcome, '', '', '', '', '', '', sum(total)
    from counts group by tier, period, value, cluster, scope, outcome`.execute(db);

  await sql`create index decisions_by_group on decisions
    ((cluster || scope || outcome || last_step || certainty || pipeline || event_type || zone || evidence), flavor)`.execute(
    db,
  );

  // Their rows are made again, now with the namespace that decides who sees them.
  await sql`insert into stale_decisions select id from decisions where subject_kind in ('pod', 'intent')
    on conflict do nothing`.execute(db);
}
