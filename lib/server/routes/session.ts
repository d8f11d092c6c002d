import { signInPath } from '../../api/paths';
import { LONGEST_COOKIE_TOKEN, tokenCookie } from '../access/tokens';
import { HttpProblem } from '../http/problem';
import type { Call } from './route';

const LONGEST_FORM = 65_536;

/** Only a path on this server, so that a link to the sign-in page cannot lead elsewhere. */
function toLocalPath(next: string | null): string {
  const url = URL.parse(next ?? '/', 'http://local');
  return url?.origin === 'http://local' ? url.pathname.replace(/^\/+/, '/') + url.search : '/';
}

function redirect(location: string, cookies: string[] = []): Response {
  const headers = new Headers({ location, 'cache-control': 'no-store' });
  for (const cookie of cookies) headers.append('set-cookie', cookie);
  return new Response(null, { status: 303, headers });
}

/** Takes the sign-in form, or the sign-out button. */
export async function postSession({ gate, publicUrl, request }: Call): Promise<Response> {
  if (!gate) throw new HttpProblem(404, 'This server has no sign-in.');
  if (Number(request.headers.get('content-length') ?? Infinity) > LONGEST_FORM)
    throw new HttpProblem(413, 'A form must state its length, and be under 64 KiB.');
  const form = new URLSearchParams(await request.text());
  const secure = (request.headers.get('origin') ?? publicUrl ?? '').startsWith('https:');
  const { clusters } = gate.access;
  if (form.has('sign-out'))
    return redirect(
      signInPath('/'),
      clusters.map((_, position) => tokenCookie(position, null, secure)),
    );

  const next = toLocalPath(form.get('next'));
  // A terminal wraps a long token, and a header's value is often copied whole.
  const token = (form.get('token') ?? '').replace(/^\s*bearer\s|\s/gi, '');
  if (encodeURIComponent(token).length > LONGEST_COOKIE_TOKEN) return redirect(signInPath(next, 'long'));
  try {
    const { unknownIn, unreviewed } = await gate.access.admit(token ? [token] : []);
    const position = clusters.findIndex((cluster) => ![...unknownIn, ...unreviewed].includes(cluster));
    return redirect(next, [tokenCookie(position, token, secure)]);
  } catch (error) {
    return redirect(signInPath(next, (error as HttpProblem).document.status === 401 ? 'refused' : 'unreviewed'));
  }
}
