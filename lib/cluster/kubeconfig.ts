import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { KubeConfig } from '@kubernetes/client-node';

export type ClusterChoice = { kubeconfigs: string[]; context?: string } | { inCluster: true; name?: string };

export class KubeconfigError extends Error {}

/** The files that kubectl would read. With none there is no cluster: the client library would guess localhost:8080. */
export function findKubeconfigs(environment: Record<string, string | undefined>): string[] {
  const paths = environment.KUBECONFIG ? environment.KUBECONFIG.split(delimiter) : [join(homedir(), '.kube', 'config')];
  return paths.filter((path) => existsSync(path));
}

export async function loadKubeconfig(choice: ClusterChoice): Promise<KubeConfig> {
  // Importing the client takes half a second, which commands that read only files should not pay.
  const { KubeConfig } = await import('@kubernetes/client-node');
  const config = new KubeConfig();
  if ('inCluster' in choice) {
    if (!process.env.KUBERNETES_SERVICE_HOST) {
      throw new KubeconfigError('--in-cluster works only inside a Pod: KUBERNETES_SERVICE_HOST is not set.');
    }
    config.loadFromCluster();
    return config;
  }

  const files = choice.kubeconfigs.map((path) => {
    const file = new KubeConfig();
    try {
      file.loadFromFile(path);
    } catch (error) {
      // Only the first line: a YAML error goes on to quote the file, which holds credentials.
      throw new KubeconfigError(`Cannot read the kubeconfig ${path}: ${(error as Error).message.split('\n')[0]}`);
    }
    return file;
  });
  // Look-ups take the first of a name, as kubectl's do. The library's own merge throws on a duplicate.
  config.loadFromOptions({
    // The library refuses plain HTTP, as `kubectl proxy` serves it, unless told that there is no TLS to verify.
    clusters: files.flatMap(({ clusters }) =>
      clusters.map((each) => (each.server.startsWith('http:') ? { ...each, skipTLSVerify: true } : each)),
    ),
    users: files.flatMap(({ users }) => users),
    contexts: files.flatMap(({ contexts }) => contexts),
    currentContext: choice.context ?? files.find(({ currentContext }) => currentContext)?.currentContext ?? '',
  });
  return config;
}

export function requireCluster(config: KubeConfig): { name: string; server: string } {
  const name = config.getCurrentContext();
  const cluster = config.getCurrentCluster();
  if (cluster) return { name: name === 'inClusterContext' ? 'in-cluster' : name, server: cluster.server };
  const known = `Contexts: ${
    config
      .getContexts()
      .map((context) => context.name)
      .join(', ') || 'none'
  }.`;
  if (!name) throw new KubeconfigError(`The kubeconfig has no current context; choose one with --context. ${known}`);
  throw new KubeconfigError(`The kubeconfig has no context "${name}" with a cluster. ${known}`);
}
