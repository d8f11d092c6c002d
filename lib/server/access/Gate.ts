import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { signInPath } from '../../api/paths';
import { sendProblem, type HttpProblem } from '../http/problem';
import type { Access, Viewer } from './Access';
import { readTokens } from './tokens';

const VISIT_HEADER = 'x-whyhere-visit';
const OPEN_PATHS = /^\/(healthz|readyz|sign-in|session|icon\.svg|_next\/static\/[^?]*)(\?|$)/;
const FOR_SCRIPTS = /^\/(api\/|metrics)/;

/**
 * Admits each request before Next sees it. Next hands only the headers on to pages and routes, so a random one names
 * the viewer. A request that reaches them in any other way has no viewer, and gets no data.
 */
export class Gate {
  private readonly visits = new Map<string, Viewer>();

  constructor(readonly access: Access) {}

  /** False if the request was refused, and has been answered. */
  async pass(request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    const { headers, url = '/' } = request;
    delete headers[VISIT_HEADER];
    if (OPEN_PATHS.test(url)) return true;
    const visit = randomUUID();
    response.once('close', () => this.visits.delete(visit));
    try {
      const viewer = await this.access.admit(readTokens(headers, this.access.clusters.length));
      if (response.closed) return false;
      this.visits.set((headers[VISIT_HEADER] = visit), viewer);
      return true;
    } catch (error) {
      const problem = error as HttpProblem;
      const isScript = FOR_SCRIPTS.test(url) || (headers.authorization && !headers.accept?.includes('text/html'));
      if (problem.document.status !== 401 || isScript) sendProblem(request, response, problem);
      else response.writeHead(303, { location: signInPath(url), 'cache-control': 'no-store' }).end();
      return false;
    }
  }

  viewerOf(headers: { get(name: string): string | null | undefined }): Viewer | undefined {
    return this.visits.get(headers.get(VISIT_HEADER) ?? '');
  }
}
