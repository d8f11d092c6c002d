'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { useState, type ReactNode } from 'react';
import { ApiFailure } from '@/lib/api/fetchApi';
import type { Status } from '@/lib/api/responses';
import { Banners } from './Banners';
import { DropZone } from './DropZone';
import { Header } from './Header';
import { STATUS_KEY } from './status';
import { UploadResults } from './uploads';

function createClient(status: Status): QueryClient {
  const isRefusal = (error: Error): boolean => error instanceof ApiFailure && error.status >= 400 && error.status < 500;
  const client = new QueryClient({
    defaultOptions: {
      // The server is often on localhost, where the browser being "offline" means nothing.
      queries: {
        networkMode: 'always',
        staleTime: 10_000,
        retry: (failures, error) => failures < 1 && !isRefusal(error),
      },
      mutations: { networkMode: 'always' },
    },
  });
  client.setQueryData(STATUS_KEY, status);
  return client;
}

export function Shell({ status, children }: { status: Status; children: ReactNode }): ReactNode {
  const [client] = useState(() => createClient(status));
  return (
    <QueryClientProvider client={client}>
      <NuqsAdapter>
        <div
          data-demo={status.demo || undefined}
          className="flex min-h-dvh flex-col has-[[data-fills-window]]:md:h-dvh"
        >
          <header className="contents">
            <Header />
            <Banners />
            <UploadResults />
          </header>
          <main id="content" tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
            {children}
          </main>
        </div>
        <DropZone />
      </NuqsAdapter>
    </QueryClientProvider>
  );
}
