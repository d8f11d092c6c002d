import { getRules } from '@/lib/server/routes/nodes';
import { route } from '@/lib/server/routes/route';

export const { GET, POST, PUT, PATCH, DELETE } = route({ GET: getRules });
