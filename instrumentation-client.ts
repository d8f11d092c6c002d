import { config } from 'zod';

// zod would otherwise try `new Function`, which the content security policy forbids.
config({ jitless: true });
