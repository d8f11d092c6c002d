import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { installPackages } from './install.js';
import { installPrograms } from './programs.js';
import { ROOT, run } from './shell.js';

await installPackages();
const skipped = await installPrograms();
if (skipped.length > 0 && process.env.CI) {
  console.error(['In CI no suite may be skipped:', ...skipped].join('\n'));
  process.exit(1);
}
const corpus = process.env.WHYHERE_CORPUS;
if (!corpus) skipped.push('WHYHERE_CORPUS is not set, so the conformance suites are skipped.');
else if (!existsSync(resolve(ROOT, corpus))) {
  console.error(`WHYHERE_CORPUS names ${corpus}, which does not exist.`);
  process.exit(1);
}

await import('./build.js');
run('eslint', ['--max-warnings=0']);
run('prettier', ['--check', '.']);
run('tsc', []);
run('vitest', ['run', '--reporter=default', '--reporter=json', '--outputFile=test-results/unit.json']);
run('playwright', ['test']);

/** @param {string} name */
const readReport = (name) => JSON.parse(readFileSync(join(ROOT, 'test-results', name), 'utf8'));
const [unit, { stats }] = [readReport('unit.json'), readReport('e2e.json')];
for (const line of skipped) console.log(line);
console.log(
  `${unit.numPassedTests + stats.expected} passed, ${unit.numFailedTests + stats.unexpected} failed, ${unit.numPendingTests + stats.skipped} skipped`,
);
