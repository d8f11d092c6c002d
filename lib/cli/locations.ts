import { join } from 'node:path';
import type { Command } from 'commander';
import envPaths from 'env-paths';
import { findKubeconfigs, loadKubeconfig, type ClusterChoice } from '../cluster/kubeconfig';
import { UsageError } from './errors';

interface ClusterFlags {
  kubeconfig?: string;
  context?: string;
  inCluster?: boolean;
  noCluster?: boolean;
}

export function locateArchive(database: string | undefined): string {
  if (database === undefined) return join(envPaths('whyhere', { suffix: '' }).data, 'archive.db');
  // The address is not repeated: it may hold a password.
  if (/^\w+:\/\//.test(database))
    throw new UsageError('--database takes the path of a SQLite file. This release supports no database server.');
  return database;
}

export async function chooseCluster(command: Command): Promise<ClusterChoice | null> {
  const flags = command.opts<ClusterFlags>();
  const ways = [['kubeconfig', 'context'], ['inCluster'], ['noCluster']];
  const givenBy = (source: string): string[][] =>
    ways.filter((names) => names.some((name) => command.getOptionValueSource(name) === source));
  // A flag overrides the variables of the other ways.
  const chosen = givenBy('cli').length > 0 ? givenBy('cli') : givenBy('env');
  if (chosen.length > 1)
    throw new UsageError('Choose one of --kubeconfig (with --context), --in-cluster and --no-cluster.');

  const way = chosen.at(0)?.[0];
  if (way === 'noCluster') return null;
  if (way === 'inCluster') return { inCluster: true };
  const choice = {
    kubeconfigs: flags.kubeconfig ? [flags.kubeconfig] : findKubeconfigs(process.env),
    context: flags.context,
  };
  if (way === 'kubeconfig') return choice;
  // Tools leave an empty kubeconfig behind, and that is no cluster either.
  return choice.kubeconfigs.length > 0 && (await loadKubeconfig(choice)).getCurrentContext() ? choice : null;
}
