import type { PipelineVersion } from '../decision/attempt/pipeline';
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
