import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './globals.css';
import type { Metadata } from 'next';
import { headers } from 'next/headers';
import type { ReactNode } from 'react';
import { Shell } from '@/components/shell/Shell';
import { getStatus } from '@/lib/server/routes/status';
import { getRuntime } from '@/lib/server/runtime';

export const dynamic = 'force-dynamic';
export const metadata: Metadata = { title: { default: 'Decisions · whyhere', template: '%s · whyhere' } };

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const nonce = /'nonce-([^']+)'/.exec((await headers()).get('content-security-policy') ?? '')?.[1];
  return (
    // The theme is set on this element before React starts.
    <html lang="en" suppressHydrationWarning>
      <body>
        <Shell status={await getStatus(getRuntime())} nonce={nonce}>
          {children}
        </Shell>
      </body>
    </html>
  );
}
