import { getExport } from '@/lib/server/routes/exports';
import { route } from '@/lib/server/routes/route';

export const { GET, POST, PUT, PATCH, DELETE } = route({ GET: getExport });
