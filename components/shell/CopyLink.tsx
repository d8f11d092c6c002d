import { Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { CopyButton } from '../ui/CopyButton';
import { useShareableLink } from './status';

export function CopyLink(): ReactNode {
  return (
    <CopyButton icon={Link2} text={useShareableLink()}>
      Copy link
    </CopyButton>
  );
}
