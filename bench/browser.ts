import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { Server } from '../e2e/support/whyhere';
import { findChromium } from '../scripts/programs.js';

/** Serves a file, and hands over a browser tab on it. */
export async function withPage<T>(
  folder: string,
  file: string,
  work: (page: Page, server: Server) => Promise<T>,
): Promise<T> {
  const server = await Server.start([file, '--no-cluster', '--database', join(folder, 'archive.db')]);
  const browser = await chromium.launch({ executablePath: await findChromium() });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    // tsx wraps named functions in a helper, which code sent to the page would miss.
    await page.addInitScript('globalThis.__name = (value) => value');
    return await work(page, server);
  } finally {
    await browser.close();
    await server.stop();
  }
}
