import { getLoops } from '@/lib/server/routes/fleet';
import { route } from '@/lib/server/routes/route';

export const { GET, POST, PUT, PATCH, DELETE } = route({ GET: getLoops });
