import { statSync } from 'node:fs';
import { join } from 'node:path';
import { BIN } from '../e2e/support/whyhere';
import { asList, resources, save } from './data';
import { atMost, inTurns, runProcess, type Figure } from './measure';

const PARSE_ONLY = 'JSON.parse(require("fs").readFileSync(process.argv[1], "utf8"))';
/** Each makes about 50 MB. */
const SHAPES = [
  [600, 200, 12],
  [2850, 50, 10],
];

export async function explainCommand(folder: string): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [count, hosts, steps] of SHAPES) {
    const file = await save(join(folder, 'list.json'), asList(resources(count, hosts, steps)));
    const explainAs = (format: string) => () => runProcess(process.execPath, [BIN, 'explain', file, '-o', format]);
    const [text, json, parsing] = await inTurns(5, explainAs('text'), explainAs('json'), () =>
      runProcess(process.execPath, ['-e', PARSE_ONLY, file]),
    );
    const size = `${Math.round(statSync(file).size / 1e6)} MB of ${hosts}×${steps}`;
    figures.push(atMost(`\`whyhere explain\`, ${size}`, text, parsing, 'a process that only parses', 3));
    figures.push(atMost(`\`whyhere explain -o json\`, ${size}`, json, parsing, 'a process that only parses', 3));
  }
  return figures;
}
