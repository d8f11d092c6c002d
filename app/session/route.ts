import { route } from '@/lib/server/routes/route';
import { postSession } from '@/lib/server/routes/session';

export const { GET, POST, PUT, PATCH, DELETE } = route({ POST: postSession }, { open: true });
