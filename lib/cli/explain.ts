import type { Command } from 'commander';
import { counted } from '../explain/words';
import { readDocuments } from '../formats/documents/readDocuments';
import { Reader } from '../formats/Reader';
import { writeExport } from '../formats/whyhere/exportDecision';
import { readInput } from '../server/input/readInput';
import { readProfiles } from '../server/input/readProfiles';
import { Collection } from './Collection';
import { UsageError } from './errors';
import { forEachFile } from './forEachFile';
import { renderReports } from './renderReports';
import { StatusList } from './StatusList';
import { print, ProgressLine, warn, warnOfNotes } from './terminal';

interface ExplainFlags {
  subject?: string;
  whyNot?: string;
  output: 'text' | 'markdown' | 'json' | 'status';
  database?: string;
  schedulerConfig?: string;
  numaScheduler?: string[];
  kubeconfig?: string;
  context?: string[];
  inCluster?: boolean;
}

export async function explainCommand(files: string[], command: Command): Promise<void> {
  const flags = command.opts<ExplainFlags>();
  if (files.length === 0 && flags.subject === undefined) {
    throw new UsageError('Give a FILE, - for standard input, or --subject ID to read the archive and the cluster.');
  }
  if (flags.output === 'status') return explainAsStatus(files, command);

  const found = new Collection();
  const pods = new Reader();
  let hasRounds = false;
  const configuration = flags.schedulerConfig === undefined ? [] : await readProfiles(flags.schedulerConfig);
  await forEachFile(files, async (input) => {
    const reader = new Reader();
    const progress = new ProgressLine();
    let decisions = 0;
    for await (const batch of readInput(input, reader)) {
      for (const record of batch) {
        decisions++;
        hasRounds ||= Boolean(record.round);
        if (isWanted(record.subject.id, flags.subject)) found.add(record);
      }
      progress.show({ name: input.name, phase: 'reading', decisions, fraction: input.progress() });
    }
    progress.clear();
    found.pipelines.push(...reader.pipelines);
    pods.dump.absorb(reader.dump);
    warnOfNotes(input.name, reader.notes());
  });
  // Files alone never reach for a cluster that was not named.
  if (hasRounds && found.pipelines.length === 0 && (flags.kubeconfig || flags.context || flags.inCluster))
    found.pipelines.push(...(await (await import('./fetchPlannerSettings')).fetchPlannerSettings(command)));
  for (const profile of configuration) pods.dump.profiles.set(profile.name, profile);
  for (const name of flags.numaScheduler ?? []) pods.dump.cluster.numaSchedulers.add(name);
  if (files.length === 0) await (await import('./findSubject')).findSubject(flags.subject!, command, found, pods.dump);
  else {
    for (const decision of pods.explainPods((id) => isWanted(id, flags.subject))) found.add(decision);
    warnOfNotes('the input', pods.notes());
  }

  if (found.size === 0)
    warn(
      flags.subject === undefined
        ? `The input holds no decision${found.pipelines.length > 0 ? `, only ${counted(found.pipelines.length, found.pipelines[0].setting ? 'Intent or KPIProfile' : 'Pipeline', found.pipelines[0].setting && 'Intents and KPIProfiles')}` : ''}.`
        : `Found no decision about ${flags.subject}.`,
    );
  await print(
    flags.output === 'json' ? writeExport(found, flags.whyNot) : renderReports(found, flags.output, flags.whyNot),
  );
}

function isWanted(id: string, subject: string | undefined): boolean {
  return subject === undefined || id.toLowerCase() === subject.trim().toLowerCase();
}

async function explainAsStatus(files: string[], command: Command): Promise<void> {
  const { subject, whyNot: host } = command.opts<ExplainFlags>();
  if (host !== undefined) throw new UsageError("--why-not has no place in Cortex's status; choose another -o.");
  const list = new StatusList((name) => isWanted(name, subject));
  await forEachFile(files, async (input) => {
    for await (const documents of readDocuments(input)) for (const { value } of documents) list.add(value);
  });
  if (files.length === 0) {
    const { findInCluster } = await import('./findSubject');
    const choices = await (await import('./locations')).chooseClusters(command);
    if (choices.length === 0)
      throw new UsageError('-o status needs the resources themselves: give a FILE or a cluster.');
    for (const choice of choices) await findInCluster(subject!, choice, (resource) => list.add(resource));
  }
  if (list.skipped > 0) warn(`skipped ${list.skipped} of other kinds: only a SchedulingDecision has this status`);
  await print(list.write());
}
