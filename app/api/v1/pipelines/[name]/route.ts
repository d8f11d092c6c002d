import { getPipeline } from '@/lib/server/routes/pipelines';
import { route } from '@/lib/server/routes/route';

export const { GET, POST, PUT, PATCH, DELETE } = route({ GET: getPipeline });
