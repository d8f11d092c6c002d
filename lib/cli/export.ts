import { filterQuerySchema } from '../api/filterQuery';
import { streamDecisions } from '../archive/list';
import { openForReading } from '../archive/open';
import { writeExport } from '../formats/whyhere/exportDecision';
import { UsageError } from './errors';
import { locateArchive } from './locations';
import { print } from './terminal';

export async function exportCommand(flags: { database?: string; noCluster?: boolean; kept?: boolean }): Promise<void> {
  const { database, noCluster: _noCluster, kept, ...filters } = flags;
  const parsed = filterQuerySchema.safeParse(filters);
  if (!parsed.success)
    throw new UsageError(`--${String(parsed.error.issues[0].path[0])}: ${parsed.error.issues[0].message}.`);
  const db = await openForReading(locateArchive(database));
  await print(writeExport(streamDecisions(db, { ...parsed.data, kept })));
  await db.destroy();
}
