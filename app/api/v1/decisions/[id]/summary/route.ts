import { getSummary } from '@/lib/server/routes/decisions';
import { route } from '@/lib/server/routes/route';

export const { GET, POST, PUT, PATCH, DELETE } = route({ GET: getSummary });
