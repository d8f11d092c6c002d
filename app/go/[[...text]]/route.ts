import { go } from '@/lib/server/routes/subjects';
import { route } from '@/lib/server/routes/route';

export const { GET, POST, PUT, PATCH, DELETE } = route({ GET: go });
