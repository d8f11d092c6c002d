import type { IncomingMessage } from 'node:http';
import { isIPv4 } from 'node:net';
import { HttpProblem } from './problem';

type Incoming = Pick<IncomingMessage, 'headers' | 'method' | 'url'>;

export function isLoopback(hostname: string): boolean {
  const name = hostname.toLowerCase();
  return ['localhost', '::1', '[::1]'].includes(name) || (isIPv4(name) && name.startsWith('127.'));
}

export function findRefusal({ headers, method, url = '/' }: Incoming, boundToLoopback: boolean): HttpProblem | null {
  const host = headers.host ?? '';
  // A page elsewhere can point its own name at 127.0.0.1. Any port passes, because tunnels change it.
  if (boundToLoopback && !isLoopback(host.replace(/:\d+$/, ''))) {
    return new HttpProblem(403, 'This server answers only to localhost. To serve other names, see --host.');
  }
  const writes = method !== 'GET' && method !== 'HEAD';
  if (writes && headers.origin !== undefined && headers.origin.replace(/^https?:\/\//, '') !== host.toLowerCase()) {
    return new HttpProblem(403, 'A page of another origin may not change the archive.');
  }
  try {
    decodeURIComponent(url.split('?')[0]);
  } catch {
    return new HttpProblem(400, 'The path has a % that does not begin a UTF-8 escape. Write a literal one as %25.');
  }
  return null;
}

export function securityHeaders(nonce: string): Record<string, string> {
  const policy = [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'`,
    // Bars and virtual rows are placed with style attributes, which cannot carry a nonce.
    "style-src 'self' 'unsafe-inline'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ];
  return {
    'content-security-policy': policy.join('; '),
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'same-origin',
  };
}
