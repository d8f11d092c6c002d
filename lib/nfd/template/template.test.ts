import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findProgram } from '../../../scripts/programs.js';
import { temporaryPath } from '../../testing/archive';
import { RuleError, Unsupported } from '../model';
import { compileTemplate, renderTemplate } from './compileTemplate';
import { mayWrite } from './mayWrite';
import { parseTemplate } from './parse';

const render = (source) => renderTemplate(parseTemplate(source), new Map());

const TEMPLATES = [
  'a  {{- /* note */ -}}  b {{ -3 }} {{- 4 }} {{ "}}" }} {{ `a\\n"` }} {{ "x\\ty" }}',
  '{{ $n := 0 }}{{ range $i, $v := list "a" "b" "c" "d" }}{{ if eq $v "b" }}{{ continue }}{{ else if eq $i 3 }}{{ break }}{{ end }}{{ $n = add1 $n }}{{ $i }}{{ . }}{{ end }}{{ $n }}',
  '{{ range list }}x{{ else }}none{{ end }}{{ with "" }}x{{ else with 7 }}{{ . }}{{ end }}{{ $v := 1 }}{{ if true }}{{ $v := 2 }}{{ $v }}{{ end }}{{ $v }}',
  '{{ and 1 "" (index (list) 5) }}|{{ or 0 "b" }}|{{ 0 | or "" }}|{{ not "" }}|{{ eq 1 2 1 }}{{ ne "a" "b" }}{{ lt "10" "9" }}{{ ge 3 3 }}',
  '{{ printf "%s-%03d-%x-%q-%v-%t-%-4s|%5s%%" "a" 7 255 "q" 1 true "l" "r" }}{{ print 1 2 "a" 3 }}{{ println "a" 1 }}{{ len "äb" }}',
  '{{ trimAll "-_" "_a-b-" }} {{ trimAll "x" "xx" }} {{ trimPrefix "v" "v1" }} {{ trimSuffix "" "ab" }} {{ nospace " a b" }} {{ upper "a" }} {{ replace "" "." "ab" }} {{ cat "a" 1 }} {{ quote "a" 2 }}',
  '{{ substr 1 3 "abcd" }} {{ substr -1 2 "abcd" }} {{ substr 2 -1 "abcd" }} {{ substr 2 99 "abcd" }} {{ trunc -2 "abcd" }} {{ trunc 9 "ab" }} {{ trunc -9 "ab" }} {{ trunc 0 "ab" }}',
  '{{ regexReplaceAll "([a-z]+)(\\\\d)" "ab1-c2" "${2}_$1" }} {{ regexReplaceAll "x*" "axb" "-" }} {{ regexFind "\\\\d+" "a12b3" }} {{ regexMatch "(?i)^A" "a" }}',
  '{{ default "d" 0 }} {{ "" | default "d" }} {{ coalesce "" 0 "c" }} {{ ternary "y" "n" (empty (list)) }} {{ contains "b" "abc" }} {{ hasSuffix "c" "abc" }}',
  '{{ splitList "." "b.a.b" | uniq | sortAlpha | join "+" }} {{ rest (list 1 2 3) }} {{ last (append (list 1) "z") }} {{ has 1 (list "1") }} {{ toString (list 1 "a") }}',
  '{{ add "2" 3 "x" }} {{ sub 1 "5" }} {{ mul 4 4611686018 1000000000 }} {{ div -7 2 }} {{ mod -7 2 }} {{ max 1 "9" }} {{ min 1 2 }} {{ atoi "+07" }} {{ atoi "1.5" }} {{ int true }}',
];

it.skipIf(!findProgram('helm'))("gives what Go's own engine and Sprig give, as built into helm", () => {
  const chart = dirname(temporaryPath());
  mkdirSync(join(chart, 'templates'));
  writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: test\nversion: 0.1.0');
  writeFileSync(join(chart, 'values.yaml'), JSON.stringify({ sources: TEMPLATES }));
  writeFileSync(
    join(chart, 'templates', 'all.yaml'),
    'results:{{ range .Values.sources }}\n- {{ tpl . dict | toJson }}{{ end }}',
  );
  const output = execFileSync(findProgram('helm'), ['template', chart], {
    env: { HOME: chart, KUBECONFIG: join(chart, 'none') },
    encoding: 'utf8',
  });
  expect(TEMPLATES.map(render)).toEqual([...output.matchAll(/^- (.*)$/gm)].map(([, json]) => JSON.parse(json)));
});

it.each([
  ['{{ randAlpha 3 }}', /a function "randAlpha"/],
  ['{{ define "a" }}{{ end }}', /define/],
  ['{{ 1.5 }}', /whole numbers/],
  ['{{ add "010" 1 }}', /"010"/],
  [
    '{{ $s := "ab" }}{{ range splitList "" "0123456789012345678901234567890123456789" }}{{ $s = print $s $s }}{{ end }}',
    /256 KiB/,
  ],
  [`{{ $l := splitList "" "${'x'.repeat(2000)}" }}{{ range $l }}{{ range $l }}{{ end }}{{ end }}`, /longer/],
  [`{{ $l := list 1 }}{{ range splitList "" "${'x'.repeat(99)}" }}{{ $l = list $l $l }}{{ end }}{{ $l }}`, /256 KiB/],
  [`{{ ${'('.repeat(500)}1${')'.repeat(500)} }}`, /deeper/],
])('does not guess at %.50s', (source, why) => {
  expect(() => render(source)).toThrow(why);
  expect(() => render(source)).toThrow(Unsupported);
});

it('ends any jumble of tokens with a result or an error of its own', () => {
  const token = fc.constantFrom(
    ...'{{ {{ }} }} {{- -}} if else end range with break $a $ := = , . .x ( ) | "s" 1 nil list len index and printf "%d" a=b /* */ `'.split(
      ' ',
    ),
    ' ',
    ' ',
  );
  fc.assert(
    fc.property(fc.array(token, { maxLength: 25 }), (tokens) => {
      try {
        compileTemplate(`{{ ${tokens.join(' ')} }}`)(new Map([['x', 'y']]), new Map());
      } catch (error) {
        expect(error instanceof RuleError || error instanceof Unsupported, error.stack).toBe(true);
      }
    }),
    { numRuns: 3000 },
  );
});

it('tells which keys a template may write', () => {
  const source = '{{ range .pci.device }}pci-{{ .class }}.present=true\n{{ .Name }}=1\n{{ end }}fixed=1';
  expect(['pci-0300.present', 'fixed', 'pci-0300', 'other'].map((key) => mayWrite(source, key))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
