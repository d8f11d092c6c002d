import { expect, it } from 'vitest';
import { lastSyncOf } from './sourceStates';

it('the age of the data is that of the oldest sync, whatever kinds the cluster never had', () => {
  const sources = [null, '2026-03-02T00:00:00Z', '2026-03-01T00:00:00Z'].map((lastSync) => ({ lastSync }));
  expect([lastSyncOf(sources), lastSyncOf(sources.slice(0, 1))]).toEqual(['2026-03-01T00:00:00Z', null]);
});
