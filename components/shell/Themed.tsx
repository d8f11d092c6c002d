'use client';

import { ThemeProvider } from 'next-themes';
import type { ReactNode } from 'react';

export function Themed({ nonce, children }: { nonce?: string; children: ReactNode }): ReactNode {
  return (
    <ThemeProvider nonce={nonce} disableTransitionOnChange>
      {children}
    </ThemeProvider>
  );
}
