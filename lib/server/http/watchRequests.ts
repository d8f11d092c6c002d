import type { Runtime } from '../runtime';
import type { Handler } from './listen';
import { routeOf } from './routeOf';

/** Probes, scrapes and the pages' polling would drown the log. */
const ROUTINE = ['/healthz', '/readyz', '/metrics', '/api/v1/status', '/_next/{file}'];

/** Puts the gate before the app, and times each request. The log gets its route, never its URL or headers. */
export function watchRequests(app: Handler, { gate, metrics }: Runtime, log: (entry: object) => unknown): Handler {
  return async (request, response) => {
    const started = performance.now();
    const route = routeOf(request.url ?? '/');
    const entry: { method?: string; route: string; user?: string } = { method: request.method, route };
    response.once('close', () => {
      const [status, milliseconds] = [response.statusCode, performance.now() - started];
      metrics.noteRequest(route, status, milliseconds);
      if (!ROUTINE.includes(route)) log({ ...entry, status, milliseconds: Math.round(milliseconds) });
    });
    if (gate && !(await gate.pass(request, response))) return;
    entry.user = gate?.viewerOf({ get: (name) => request.headers[name]?.toString() })?.user;
    await app(request, response);
  };
}
