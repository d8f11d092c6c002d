import { sql } from 'kysely';
import type { Db } from '../tables';

export async function speedUpFilters(db: Db): Promise<void> {
  await sql`delete from counts where tier like '%, coarse'`.execute(db);
  await sql`insert into counts
      (tier, period, value, cluster, scope, outcome, last_step, certainty, pipeline, event_type, zone, evidence, total)
    select tier || ', coarse', period, value, cluster, scope, outcome, '', '', pipeline, '', zone, '', sum(total)
    from counts group by tier, period, value, cluster, scope, outcome, pipeline, zone`.execute(db);

  await sql`create index decisions_by_kind on decisions ((subject_kind || ''))`.execute(db);
}
