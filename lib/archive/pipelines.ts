import type { PipelineVersion } from '../decision/attempt/pipeline';
import { contextOf } from './context';
import type { Db } from './tables';

/** Every version seen of these pipelines. */
export async function loadPipelines(db: Db, names: string[]): Promise<PipelineVersion[]> {
  if (names.length === 0) return [];
  const rows = await db
    .selectFrom('pipelines')
    .select(['content', 'cluster'])
    .distinct()
    .where('name', 'in', [...new Set(names)])
    .execute();
  return rows.map(({ content, cluster }) => ({
    ...(JSON.parse(content) as PipelineVersion),
    cluster: cluster || null,
  }));
}

/** A Pipeline is one of Cortex's kinds, so showing it takes the right to those. */
export async function loadVisiblePipelines(db: Db, name: string): Promise<PipelineVersion[]> {
  const { visibility } = contextOf(db);
  return (await loadPipelines(db, [name])).filter(
    ({ cluster }) => visibility?.some((grant) => grant.clusterWide && grant.cluster === (cluster ?? '')) ?? true,
  );
}

export async function loadAllVisiblePipelines(db: Db): Promise<PipelineVersion[]> {
  const names = await db.selectFrom('pipelines').select('name').distinct().orderBy('name').execute();
  const versions: PipelineVersion[] = [];
  for (const { name } of names) versions.push(...(await loadVisiblePipelines(db, name)));
  return versions;
}
