import { explain } from '../lib/explain/explain';
import { decisionsOf } from '../lib/testing/builders';
import { resources } from './data';
import { atMost, inTurns, type Figure } from './measure';

const SIZES = [
  [200, 12, 600],
  [1000, 20, 100],
  [5000, 30, 20],
];

export async function explanation(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [hosts, steps, rounds] of SIZES) {
    const [resource] = resources(1, hosts, steps);
    const json = JSON.stringify(resource);
    const [decision] = decisionsOf(resource);
    const [explaining, parsing] = await inTurns(
      rounds,
      () => explain(decision),
      () => JSON.parse(json),
    );
    figures.push(atMost(`Explain a loaded decision, ${hosts}×${steps}`, explaining, parsing, '`JSON.parse`', 0.25));
  }
  return figures;
}
