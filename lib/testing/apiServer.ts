import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { ApiClient } from '../cluster/ApiClient';
import { temporaryPath } from './archive';
import { kubeconfigFor } from './kubeconfig';

export type Answer = (response: ServerResponse, url: URL) => unknown;

/** A stand-in for faults that a real API server will not produce on demand. */
export async function standInApiServer(answer: Answer): Promise<ApiClient> {
  const server = createServer((request, response) => answer(response, new URL(request.url!, 'http://127.0.0.1')));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const path = temporaryPath();
  writeFileSync(path, kubeconfigFor((server.address() as AddressInfo).port));
  return ApiClient.connect({ kubeconfigs: [path] });
}
