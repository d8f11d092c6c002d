import type { ReactNode } from 'react';
import { listOf } from '@/lib/explain/words';
import { SignInButton } from './Account';
import { useStatus } from './status';

/** Wherever something is not found, it may only be hidden. */
export function Limits(): ReactNode {
  const access = useStatus((status) => status.access);
  if (!access || (access.seesEverything && access.unknownIn.length === 0)) return null;
  return (
    <p className="text-muted">
      You see only part of the archive: the Pods and intents of namespaces in which you may list them, and Cortex’s
      decisions if you may list those.{' '}
      {access.unknownIn.length > 0 && (
        <>
          You are not signed in to {listOf(access.unknownIn)}. <SignInButton>Add a token</SignInButton>
        </>
      )}
    </p>
  );
}
