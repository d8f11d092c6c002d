import { STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Problem } from '../../api/responses';

export const PROBLEM_TYPE = 'application/problem+json';

/** Thrown to answer a request with an RFC 9457 problem document. */
export class HttpProblem extends Error {
  readonly document: Problem;

  constructor(status: number, detail: string, extra: Partial<Problem> = {}) {
    super(detail);
    this.document = { type: 'about:blank', title: STATUS_CODES[status] ?? 'Error', status, detail, ...extra };
  }
}

/** For refusals before Next. A person who is only locked out for now gets a page that tries again. */
export function sendProblem(request: IncomingMessage, response: ServerResponse, { document }: HttpProblem): void {
  const { status, detail } = document;
  if (status === 401) response.setHeader('www-authenticate', 'Bearer');
  if (status === 503 && request.headers.accept?.includes('text/html'))
    response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8', refresh: '5' }).end(detail);
  else response.writeHead(status, { 'content-type': PROBLEM_TYPE }).end(JSON.stringify(document));
}
