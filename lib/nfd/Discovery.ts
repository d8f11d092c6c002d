import { Engine } from './Engine';
import { mergeFeatures, type Discovered } from './merge';
import { BACK_REFERENCE, type NodeFeature, type Result, type RuleSet } from './model';
import { publish, type Entry } from './publish';
import { runRules, type RulesRun } from './runRules';
import { traceRule, type Trace } from './trace';

export interface Group {
  name: string;
  engines: Engine[];
}

/** The rules of a cluster, in the order that nfd-master runs them. */
export class Rulebook {
  readonly engines: Engine[];
  /** They set nothing, and see no rule's output. */
  readonly groups: Group[];

  constructor(ruleSets: Iterable<RuleSet>, groups: Iterable<RuleSet> = []) {
    const compile = (sets: Iterable<RuleSet>): Group[] =>
      [...sets]
        .sort((a, b) => (a.key < b.key ? -1 : 1))
        .map(({ key, rules }) => ({ name: key, engines: rules.map((rule) => new Engine(rule)) }));
    this.engines = compile(ruleSets).flatMap(({ engines }) => engines);
    this.groups = compile(groups);
  }
}

/** What a list of rules makes of one node. */
export class Discovery {
  readonly run: RulesRun;
  private published?: Entry[];

  constructor(
    readonly engines: readonly Engine[],
    readonly discovered: Discovered,
  ) {
    this.run = runRules(engines, discovered.features);
  }

  static of(engines: readonly Engine[], node: string, objects: NodeFeature[]): Discovery {
    return new Discovery(engines, mergeFeatures(node, objects));
  }

  get results(): Result[] {
    return this.run.results;
  }

  get entries(): Entry[] {
    return (this.published ??= publish(this.discovered.labels, this.run));
  }

  traceOf(position: number): Trace {
    // Only a back-reference depends on how far the rules had got.
    const { features } = this.readsEarlierRules(position)
      ? runRules(this.engines.slice(0, position), this.discovered.features)
      : this.run;
    return traceRule(this.engines[position], features);
  }

  traces(): Trace[] {
    const traces: Trace[] = [];
    runRules(this.engines, this.discovered.features, (position, _, features) =>
      traces.push(traceRule(this.engines[position], features)),
    );
    return traces;
  }

  /** Whether its result rests on an earlier rule whose template whyhere could not run. */
  isDoubtful(position: number): boolean {
    return this.readsEarlierRules(position) && this.results.slice(0, position).some(({ unsupported }) => unsupported);
  }

  private readsEarlierRules(position: number): boolean {
    const { all, any } = this.engines[position];
    return [all, ...any].some((matchers) => matchers.some(({ feature }) => feature === BACK_REFERENCE));
  }
}
