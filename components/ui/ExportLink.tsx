import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { API } from '@/lib/api/fetchApi';
import { withQuery } from '@/lib/api/paths';

export function ExportLink({
  query,
  children,
}: {
  query: Parameters<typeof withQuery>[1];
  children: ReactNode;
}): ReactNode {
  return (
    <a className="button" href={withQuery(`${API}/export`, query)} download>
      <Download />
      {children}
    </a>
  );
}
