import http, { type IncomingMessage } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { json, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeConfig } from '@kubernetes/client-node';
import { ApiError } from './ApiError';
import { loadKubeconfig, requireCluster, type ClusterChoice } from './kubeconfig';

export interface ApiRequest {
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE';
  body?: object;
  accept?: string;
  /** The longest silence before the connection is given up for dead. */
  idleMs?: number;
  signal: AbortSignal;
}

const IDLE_MS = 30_000;
const CREDENTIALS_MS = 30_000;

/** Requests to one API server. The library supplies credentials and TLS; its informer does not survive faults. */
export class ApiClient {
  private constructor(
    readonly name: string,
    readonly server: string,
    private readonly choice: ClusterChoice,
    private config: KubeConfig,
  ) {}

  static async connect(choice: ClusterChoice): Promise<ApiClient> {
    const config = await loadKubeconfig(choice);
    const { name, server } = requireCluster(config);
    // The context is pinned, so that `kubectl config use-context` cannot swap the cluster under a running server.
    if ('inCluster' in choice) return new ApiClient(choice.name ?? name, server, choice, config);
    return new ApiClient(name, server, { ...choice, context: name }, config);
  }

  async json<T>(request: ApiRequest): Promise<T> {
    return (await json(await this.open(request))) as T;
  }

  /**
   * Resolves once the server has accepted the request. Whole lines come in batches, as many as have arrived, so that
   * a burst costs one transaction and not one each. They end when the stream does, and throw if it breaks.
   */
  async lines(request: ApiRequest): Promise<AsyncIterable<string[]>> {
    const response = await this.open(request);
    return (async function* (): AsyncGenerator<string[]> {
      let unfinished = '';
      for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
        const lines = chunk.split('\n');
        lines[0] = unfinished + lines[0];
        unfinished = lines.pop()!;
        if (lines.length > 0) yield lines;
      }
    })();
  }

  private async open({
    path,
    query = {},
    method = 'GET',
    body,
    accept,
    idleMs = IDLE_MS,
    signal,
  }: ApiRequest): Promise<IncomingMessage> {
    const url = new URL(this.server.replace(/\/$/, '') + path);
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(name, String(value));
    const payload = Buffer.from(body ? JSON.stringify(body) : '');
    const headers = {
      // Node sends no length for a DELETE by itself, and the server would then ignore its preconditions.
      'content-length': payload.length,
      accept: accept ?? 'application/json',
      'content-type': 'application/json',
      'user-agent': 'whyhere',
    };
    const options: RequestOptions = { method, headers, signal, timeout: idleMs };
    await this.authenticate(options, signal);

    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const request = (url.protocol === 'http:' ? http : https).request(url, options, resolve);
      request.on('error', reject);
      request.on('timeout', () => request.destroy(new Error(`no answer for ${idleMs / 1000} s`)));
      request.end(payload);
    });
    const status = response.statusCode!;
    if (status < 300) return response;

    const message = readStatusMessage(await text(response)) ?? response.statusMessage ?? '';
    // The library keeps a token without an expiry for good, and the user may have logged in again.
    if (status === 401) this.config = await loadKubeconfig(this.choice);
    throw new ApiError(status, message, Number(response.headers['retry-after']) * 1000 || 0);
  }

  /** The library sets no time limit on a credential plugin. */
  private async authenticate(options: RequestOptions, signal: AbortSignal): Promise<void> {
    const finished = new AbortController();
    const stop = (): void => finished.abort();
    signal.addEventListener('abort', stop);
    try {
      const deadline = sleep(CREDENTIALS_MS, undefined, { signal: finished.signal }).then(() => {
        throw new Error(`the credential plugin gave no answer in ${CREDENTIALS_MS / 1000} s`);
      });
      await Promise.race([this.config.applyToHTTPSOptions(options), deadline]);
    } catch (error) {
      throw new ApiError(401, (error as Error).message.trim());
    } finally {
      signal.removeEventListener('abort', stop);
      stop();
    }
  }
}

function readStatusMessage(body: string): string | undefined {
  try {
    return (JSON.parse(body) as { message?: string }).message;
  } catch {
    // A proxy in front of the API server answers in HTML.
    return undefined;
  }
}
