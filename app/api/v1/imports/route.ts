import { getImports } from '@/lib/server/routes/imports';
import { route } from '@/lib/server/routes/route';

export const { GET, POST, PUT, PATCH, DELETE } = route({ GET: getImports });
