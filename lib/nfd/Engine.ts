import type { Labels } from '../kube/selectors';
import { Matcher } from './Matcher';
import { RuleError, Unsupported, type Elements, type Features, type Result, type Rule } from './model';
import { compileTemplate, type Template } from './template/compileTemplate';
import { Level } from './template/values';

const NOTHING: Labels = new Map();
const NO_MATCH: Result = {
  isMatch: false,
  labels: NOTHING,
  vars: NOTHING,
  annotations: NOTHING,
  extendedResources: NOTHING,
  taints: [],
};

function matchAll(matchers: Matcher[], features: Features): boolean {
  for (const matcher of matchers) if (!matcher.matches(features)) return false;
  return true;
}

/** What a template sees: the matched elements, by domain and then by feature. */
function gather(matchers: Matcher[], features: Features): Level {
  const domains = new Level(() => new Level(() => []));
  for (const matcher of matchers) {
    const [first, ...rest] = matcher.term.feature.split('.');
    const [domain, name] = rest.length > 0 ? [first, rest.join('.')] : [matcher.feature, ''];
    matcher.matches(features, (domains.ensure(domain) as Level).ensure(name) as Elements[]);
  }
  return domains;
}

/** One rule, ready to run on many nodes. It stops where nfd-master does, which runs it with failFast. */
export class Engine {
  readonly all: Matcher[];
  readonly any: Matcher[][];
  private readonly templates: Template[] | null;
  private readonly match: Result;

  constructor(readonly rule: Rule) {
    const { all, any, labelsTemplate, varsTemplate, labels, vars, annotations, extendedResources, taints } = rule;
    this.all = all.map((term) => new Matcher(term));
    this.any = any.map((terms) => terms.map((term) => new Matcher(term)));
    this.templates = labelsTemplate || varsTemplate ? [labelsTemplate, varsTemplate].map(compileTemplate) : null;
    this.match = { isMatch: true, labels, vars, annotations, extendedResources, taints };
  }

  run(features: Features): Result {
    try {
      if (this.templates) return this.runWithTemplates(features, this.templates);
      const hasAlternative = this.any.length === 0 || this.any.some((matchers) => matchAll(matchers, features));
      return hasAlternative && matchAll(this.all, features) ? this.match : NO_MATCH;
    } catch (error) {
      if (error instanceof RuleError) return { ...NO_MATCH, error: error.message };
      if (!(error instanceof Unsupported)) throw error;
      return {
        ...NO_MATCH,
        error: `unsupported template: ${error.message}, so its result is unknown`,
        unsupported: true,
      };
    }
  }

  private runWithTemplates(features: Features, [expandLabels, expandVars]: Template[]): Result {
    const [labels, vars] = [new Map<string, string>(), new Map<string, string>()];
    let unsupported: Unsupported | undefined;
    const expand = (matchers: Matcher[]): boolean => {
      if (!matchAll(matchers, features)) return false;
      try {
        const data = gather(matchers, features);
        expandLabels(data, labels);
        expandVars(data, vars);
      } catch (error) {
        // If a later term fails, the rule gives nothing whatever the template does.
        if (!(error instanceof Unsupported)) throw error;
        unsupported = error;
      }
      return true;
    };
    if (this.any.length > 0 && this.any.filter(expand).length === 0) return NO_MATCH;
    if (this.all.length > 0 && !expand(this.all)) return NO_MATCH;
    if (unsupported) throw unsupported;
    for (const [key, value] of this.rule.labels) labels.set(key, value);
    for (const [key, value] of this.rule.vars) vars.set(key, value);
    return { ...this.match, labels, vars };
  }
}
