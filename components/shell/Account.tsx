import { LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { signInPath } from '@/lib/api/paths';
import { useStatus } from './status';

export function Account(): ReactNode {
  const user = useStatus((status) => status.access?.user);
  if (user === undefined) return null;
  return (
    <form method="post" action="/session">
      <button name="sign-out" className="button" aria-label={`Sign out ${user}`} title={`Sign out ${user}`}>
        <span className="max-w-32 truncate max-xl:hidden">{user.replace(/^system:serviceaccount:/, '')}</span>
        <LogOut />
      </button>
    </form>
  );
}

export function SignInButton({ children }: { children: ReactNode }): ReactNode {
  return (
    <button className="link" onClick={() => location.assign(signInPath(location.pathname + location.search))}>
      {children}
    </button>
  );
}
