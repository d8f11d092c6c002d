import { defineConfig } from '@playwright/test';
import { findChromium, hasTools } from './scripts/programs.js';

const executablePath = await findChromium();
const projects = [
  { name: 'commands', testDir: 'e2e/commands', possible: true },
  { name: 'browser', testDir: 'e2e/browser', possible: executablePath },
  { name: 'cluster', testDir: 'e2e/cluster', possible: executablePath && hasTools('control-plane') },
  {
    name: 'team',
    testDir: 'e2e/team',
    possible: executablePath && ['control-plane', 'postgres', 'deploy'].every(hasTools),
  },
];

export default defineConfig({
  projects: projects.filter(({ possible }) => possible),
  outputDir: 'test-results/e2e',
  reporter: [['list'], ['json', { outputFile: 'test-results/e2e.json' }]],
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: true,
  use: {
    viewport: { width: 1440, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
    screenshot: 'only-on-failure',
    launchOptions: { executablePath },
  },
});
