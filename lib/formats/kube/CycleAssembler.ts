import { createDecision, createStep, invalidDecision, type DecisionFields } from '../../decision/create';
import { isObject } from '../../decision/HostColumns';
import { deriveId } from '../../decision/id';
import { InvalidRecord } from '../../decision/InvalidRecord';
import { Mark, type Decision } from '../../decision/model';
import { parseTime } from '../../decision/time';
import { ORDINALS, RICHNESS } from '../../replay/explainPod';
import { resultOf } from '../../replay/message';
import { DEFAULT_SCHEDULER } from '../../replay/profile';
import { toTime } from '../../replay/record';
import { summariseBinding, summariseError, summariseFailure } from '../../replay/summarise';
import type { LogAssembler, LogLine } from '../Format';
import { addScore, emptyRun, toColumns, type RecordedRun } from './recordedRun';

/** Past these the oldest is dropped, so memory stays bounded when cycles never finish or Pods never fit. */
const MOST_OPEN = 500;
const MOST_FAILING = 10_000;
const LATEST_TIME = Date.parse('9999-12-31');

const FAILURES = /^(Unable to schedule pod; no (fit|nodes)|Error scheduling pod; retrying)/;

/** JSON logs give an object as `{name, namespace}` in some lines and as text in others. */
function nameIn(field: unknown): string | null {
  if (!isObject(field)) return typeof field === 'string' ? field : null;
  return typeof field.name === 'string' ? [field.namespace, field.name].filter(Boolean).join('/') : null;
}

function identify(pod: string, { ts, time, stamp }: LogLine, state: keyof typeof ORDINALS): DecisionFields {
  const at = typeof ts === 'number' && ts >= 0 && ts <= LATEST_TIME ? Math.floor(ts) : parseTime(time ?? '');
  return {
    // The scheduler's own stamp, so that kubectl's --timestamps makes no difference to it.
    id: deriveId(stamp ? null : toTime(at), ['kube-log', pod, String(stamp ?? ts ?? time)]),
    source: 'kube-log',
    subject: { kind: 'pod', id: pod },
    requestedAt: toTime(at),
    ordinal: ORDINALS[state],
    pipeline: DEFAULT_SCHEDULER,
    namespace: pod.split('/')[0],
    richness: RICHNESS.summary,
    attempts: 1,
    scale: 'points',
  };
}

function create(fields: DecisionFields, { stamp }: LogLine): Decision {
  const decision = createDecision(fields);
  if (decision.requestedAt === null && stamp)
    decision.notes.push(
      `The log's time is "${String(stamp)}", without a year or zone. \`kubectl logs --timestamps\` adds them.`,
    );
  return decision;
}

/** The log names only the nodes that it scored or found tainted. The rest of those rejected are a count. */
function describeBinding(run: RecordedRun, { evaluatedNodes, feasibleNodes }: LogLine): Partial<Decision> {
  const scored = run.nodes.size - run.rejections.size;
  if (scored !== feasibleNodes || typeof evaluatedNodes !== 'number' || evaluatedNodes < run.nodes.size) {
    const note = 'The log lacks the scores of this attempt. They are written at verbosity 10 (`-v=10`).';
    return { ...summariseBinding(run.chosen!), notes: [note] };
  }
  const columns = toColumns(run);
  const unnamedRejections = evaluatedNodes - run.nodes.size;
  const marks = Uint8Array.from(columns.hosts, (host) => (run.rejections.has(host) ? Mark.NotShown : Mark.Passed));
  const description = 'The log does not say which filter rejected which node.';
  if (unnamedRejections > 0) {
    const others = createStep('Other filters', marks.length, {
      kind: 'filter',
      description,
      saw: 'survivors',
      marks,
      unnamedRejections,
    });
    columns.steps.splice(run.filters.length, 0, others);
  }
  return {
    ...columns,
    offered: evaluatedNodes,
    recorded: { ...columns.recorded, outcome: 'placed' },
    richness: RICHNESS.recorded,
  };
}

/** Gathers the lines of kube-scheduler's log into scheduling cycles. */
export class CycleAssembler implements LogAssembler {
  private readonly open = new Map<string, RecordedRun>();
  /** Each Pod's latest failure, which is handed over again whenever its count has grown. */
  private readonly failing = new Map<string, { result: string; decision: Decision; isNews: boolean }>();

  take(line: LogLine): Decision[] | null {
    const { msg, plugin, score } = line;
    const [pod, node] = [nameIn(line.pod), nameIn(line.node)];
    if (pod === null) return null;
    if (msg === 'Attempting to schedule pod') this.open.delete(pod);
    else if (FAILURES.test(msg)) return this.fail(pod, line);
    else if (node === null) return null;
    else if (msg === 'Successfully bound pod to node') return this.bind(pod, node, line);
    else if (msg === 'Plugin scored node for pod' && typeof plugin === 'string' && Number.isSafeInteger(score))
      addScore(this.runOf(pod), plugin, node, score as number);
    else if (msg === "Calculated node's final score for pod" && Number.isSafeInteger(score))
      this.runOf(pod).totals.set(node, score as number);
    else if (msg === 'node had untolerated taints') {
      const run = Object.assign(this.runOf(pod), { filters: ['TaintToleration'] });
      run.nodes.add(node);
      run.rejections.set(node, { plugin: 'TaintToleration', reasons: ['node(s) had untolerated taint(s)'] });
    } else return null;
    return [];
  }

  pause(): Decision[] {
    return [...this.failing.keys()].flatMap((pod) => this.newsOf(pod));
  }

  /** A cycle without its last line has no outcome, so it is no decision. */
  end(): Decision[] {
    return this.pause();
  }

  private runOf(pod: string): RecordedRun {
    if (!this.open.has(pod)) this.open.set(pod, emptyRun());
    if (this.open.size > MOST_OPEN) this.open.delete(this.open.keys().next().value!);
    return this.open.get(pod)!;
  }

  private newsOf(pod: string): Decision[] {
    const failure = this.failing.get(pod);
    if (!failure?.isNews) return [];
    failure.isNews = false;
    return [failure.decision];
  }

  private forget(pod: string): Decision[] {
    const news = this.newsOf(pod);
    this.failing.delete(pod);
    return news;
  }

  private fail(pod: string, line: LogLine): Decision[] {
    this.open.delete(pod);
    const message = String(line.err ?? 'no nodes available to schedule pods');
    const result = resultOf(message);
    const same = this.failing.get(pod);
    if (same?.result === result) {
      Object.assign(same, { decision: { ...same.decision, attempts: same.decision.attempts! + 1 }, isNews: true });
      return [];
    }
    const done = [
      ...this.forget(pod),
      ...(this.failing.size >= MOST_FAILING ? this.forget(this.failing.keys().next().value!) : []),
    ];
    const summary = line.msg.startsWith('Error') ? summariseError(message) : summariseFailure(message);
    this.failing.set(pod, {
      result,
      decision: create({ ...identify(pod, line, 'failed'), ...summary }, line),
      isNews: true,
    });
    return done;
  }

  private bind(pod: string, node: string, line: LogLine): Decision[] {
    const run = Object.assign(this.runOf(pod), { chosen: node });
    run.nodes.add(node);
    this.open.delete(pod);
    const identity = identify(pod, line, 'bound');
    try {
      return [...this.forget(pod), create({ ...identity, ...describeBinding(run, line) }, line)];
    } catch (error) {
      if (!(error instanceof InvalidRecord)) throw error;
      return [invalidDecision(identity, error.message)];
    }
  }
}
