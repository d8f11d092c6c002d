import { getBacktest } from '@/lib/server/routes/backtest';
import { route } from '@/lib/server/routes/route';

export const { GET, POST, PUT, PATCH, DELETE } = route({ GET: getBacktest });
