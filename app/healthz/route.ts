import { getHealth } from '@/lib/server/routes/status';
import { route } from '@/lib/server/routes/route';

export const { GET, POST, PUT, PATCH, DELETE } = route({ GET: getHealth }, { open: true });
