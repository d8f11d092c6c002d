import { sql } from 'kysely';
import type { Db } from '../tables';

export async function speedUpFilters(db: Db): Promise<void> {
  await sql`delete from counts where tier like '%, coarse'`.execute(db);
  await sql`insert into counts
      (tier, period, value, cluster, scope, outcome, last_step, certainty, pipeline, event_type, zone, evidence, total)
    select tier || ', coarse', period, value, cluster, scope, outcome, '', '', pipeline, '', zone, '', sum(total)
    from counts group by tier, period, value, cluster, scope, outcome, pipeline, zone`.execute(db);

  await sql`insert into counts
      (tier, period, value, cluster, scope, outcome, last_step, certainty, pipeline, event_type, zone, evidence, total)
    select tier || ', bare', period, value, cluster, scope, outcome, '', '', '', '', '', '', sum(total)
    from counts where tier in ('winner', 'flavor') group by tier, period, value, cluster, scope, outcome`.execute(db);
  // Three hours, rounded down also before 1970.
  const period = sql.raw('(at - (at % 10800000 + 10800000) % 10800000) / 10800000');
  for (const column of ['winner', 'flavor']) {
    await sql`insert into counts
        (tier, period, value, cluster, scope, outcome, last_step, certainty, pipeline, event_type, zone, evidence, total)
      select ${sql.lit(`${column}, bare, finer`)}, ${period}, ${sql.ref(column)}, cluster, scope, outcome, '', '', '', '', '', '', count(*)
      from decisions where ${sql.ref(column)} <> '' group by 2, 3, 4, 5, 6`.execute(db);
  }

  await sql`create index decisions_by_kind on decisions ((subject_kind || ''))`.execute(db);
}
