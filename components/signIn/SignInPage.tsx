import { MapPin } from 'lucide-react';
import type { ReactNode } from 'react';
import { Notice } from '../ui/Notice';

const FAILURES = new Map([
  ['refused', 'No cluster accepts that token. It may have expired, or be cut off.'],
  ['unreviewed', 'A cluster cannot be asked who you are just now. Try again in a moment.'],
  ['long', 'That token is too long for a cookie. Send it through a proxy, or as a bearer token.'],
]);

export function SignInPage({ next, failed }: { next: string; failed: string }): ReactNode {
  return (
    <form
      method="post"
      action="/session"
      className="mx-auto mt-24 flex w-full max-w-lg flex-col gap-4 rounded-lg border bg-surface p-6"
    >
      <h1 className="flex items-center gap-1.5 text-lg font-semibold tracking-tight">
        <MapPin className="size-5 text-accent" strokeWidth={2.5} />
        Sign in to whyhere
      </h1>
      <p className="text-muted">
        You will see the decisions about what Kubernetes lets you list.
        {next !== '/' && ' Your link opens next.'}
      </p>
      {FAILURES.has(failed) && <Notice tone="bad">{FAILURES.get(failed)}</Notice>}
      <input type="hidden" name="next" value={next} />
      <label className="flex flex-col gap-1.5 font-medium">
        Kubernetes token
        <input
          name="token"
          type="password"
          required
          autoFocus
          autoComplete="off"
          className="field h-9 font-mono font-normal"
        />
      </label>
      <button className="button h-9 justify-center border-accent bg-accent-soft text-accent">Sign in</button>
      <p className="text-xs text-muted">
        Paste the token that your <code>kubectl</code> uses, or make one for a service account with{' '}
        <code className="whitespace-nowrap">kubectl create token NAME</code>. It is kept in a cookie until you sign out
        or close the browser.
      </p>
    </form>
  );
}
