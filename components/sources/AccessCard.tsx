import type { ReactNode } from 'react';
import { Limits } from '../shell/Limits';
import { useStatus } from '../shell/status';
import { Card } from '../ui/Card';
import { Name } from '../ui/Name';

export function AccessCard(): ReactNode {
  const access = useStatus((status) => status.access);
  if (!access) return null;
  const can = (allowed: boolean): string => (allowed ? 'may' : 'may not');
  return (
    <Card title="Your access">
      <p>
        You are <Name>{access.user}</Name>. You {can(access.mayImport)} import files, and{' '}
        {can(access.mayKeepIn.length > 0)} keep decisions.
      </p>
      <Limits />
    </Card>
  );
}
