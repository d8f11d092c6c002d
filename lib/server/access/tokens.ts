import type { IncomingHttpHeaders } from 'node:http';
import { parse, serialize } from 'cookie';

/** Browsers drop a cookie of over 4,096 bytes without a word. */
export const LONGEST_COOKIE_TOKEN = 4000;
const PROXY_HEADERS = ['x-forwarded-access-token', 'x-auth-request-access-token'];

/** There is a cookie for each cluster, as each may need a token of its own. */
function cookieName(position: number): string {
  return `whyhere_token_${position}`;
}

export function readTokens(headers: IncomingHttpHeaders, clusterCount: number): string[] {
  const cookies = parse(headers.cookie ?? '');
  const tokens = [
    /^bearer +(\S+)/i.exec(headers.authorization ?? '')?.[1],
    ...PROXY_HEADERS.map((name) => headers[name]?.toString()),
    ...Array.from({ length: clusterCount }, (_, position) => cookies[cookieName(position)]),
  ];
  return [...new Set(tokens.flatMap((token) => token || []))];
}

/** A null token clears the cookie. Lax, because a link in a chat or an alert must open signed in. */
export function tokenCookie(position: number, token: string | null, secure: boolean): string {
  const lasting = token === null ? { maxAge: 0 } : {};
  return serialize(cookieName(position), token ?? '', {
    path: '/',
    httpOnly: true,
    sameSite: 'lax',
    secure,
    ...lasting,
  });
}
