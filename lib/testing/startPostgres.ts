import type { TestProject } from 'vitest/node';
import { Postgres } from './Postgres';

declare module 'vitest' {
  interface ProvidedContext {
    postgres?: string;
  }
}

export default async function startPostgres(project: TestProject): Promise<() => Promise<void>> {
  const postgres = await new Postgres().start();
  project.provide('postgres', postgres.url);
  return () => postgres.remove();
}
