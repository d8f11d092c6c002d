import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { buildOpenApi, OPERATIONS } from './openapi';

it('docs/openapi.json is up to date (npm run openapi)', () => {
  expect(JSON.parse(readFileSync('docs/openapi.json', 'utf8'))).toEqual(buildOpenApi());
});

it('describes exactly the routes that exist', () => {
  const routes = readdirSync('app/api/v1', { recursive: true })
    .filter((file) => file.endsWith('route.ts'))
    .flatMap((file) => {
      const path = file.replace(/\/route\.ts$/, '').replace(/\[(?:\.\.\.)?(\w+)\]/g, '{$1}');
      return [...readFileSync(`app/api/v1/${file}`, 'utf8').matchAll(/([A-Z]+): /g)].map(
        ([, method]) => `${method.toLowerCase()} /${path}`,
      );
    });
  expect(routes.sort()).toEqual(Object.keys(OPERATIONS).sort());
});
