import Link from 'next/link';
import type { ReactNode } from 'react';
import { DeadEnd } from '@/components/ui/states';

export default function NotFound(): ReactNode {
  return (
    <DeadEnd title="There is no such page">
      <Link className="link" href="/">
        Browse the decisions
      </Link>
    </DeadEnd>
  );
}
