import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { findRefusal, isLoopback, securityHeaders } from './guards';
import { PROBLEM_TYPE } from './problem';

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Loads the built pages and routes. */
export async function prepareApp(packageRoot: string): Promise<Handler> {
  Object.assign(process.env, { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' });
  const { default: next } = await import('next');
  const app = next({ dev: false, dir: packageRoot, quiet: true });
  // Even when quiet, Next prints how long its configuration took, and standard output is for results.
  const { log } = console;
  console.log = () => {};
  await app.prepare().finally(() => (console.log = log));
  return app.getRequestHandler();
}

/** Binds the port at once, so that a taken one is reported early. Requests wait for `app`. Returns the server's URL. */
export async function listen(host: string, port: number, app: Promise<Handler>): Promise<string> {
  const server = createServer((request, response) => {
    const headers = securityHeaders(randomBytes(16).toString('base64'));
    response.setHeaders(new Headers(headers));
    const refusal = findRefusal(request, isLoopback(host));
    if (refusal) {
      response
        .writeHead(refusal.document.status, { 'content-type': PROBLEM_TYPE })
        .end(JSON.stringify(refusal.document));
      return;
    }
    // Next reads the nonce for its own scripts from this request header.
    request.headers['content-security-policy'] = headers['content-security-policy'];
    app.then((handle) => handle(request, response)).catch(() => response.destroy());
  });
  await once(server.listen(port, host), 'listening');
  return `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}
