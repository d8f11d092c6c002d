import { useState, type ReactNode } from 'react';
import type { NodeDetails } from '@/lib/api/nodes';
import { formatCount } from '@/lib/explain/words';
import { Card } from '../ui/Card';
import { Name } from '../ui/Name';

const MOST_SHOWN = 40;

export function FeatureList({ features }: Pick<NodeDetails, 'features'>): ReactNode {
  const [search, setSearch] = useState('');
  const term = search.trim().toLowerCase();
  const spell = ([name, value]: [string, string]): string => `${name}=${value}`;
  const rows = features
    .map(({ name, flags, attributes, instances }) => {
      const elements = [
        ...(flags ?? []),
        ...(attributes ?? []).map(spell),
        ...instances.map((each) => each.map(spell).join(' ')),
      ];
      return {
        name,
        elements: name.includes(term) ? elements : elements.filter((each) => each.toLowerCase().includes(term)),
      };
    })
    .filter(({ name, elements }) => elements.length > 0 || name.includes(term));
  return (
    <Card
      title="Features"
      hint="As discovered, merged from its NodeFeatures."
      actions={
        <input
          type="search"
          aria-label="Search the features"
          placeholder="Search"
          className="field w-48"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      }
    >
      {rows.length === 0 && <p className="text-muted">No feature matches.</p>}
      <dl className="grid grid-cols-[fit-content(30%)_minmax(0,1fr)] gap-x-4 gap-y-1.5">
        {rows.map(({ name, elements }) => (
          <div key={name} className="contents">
            <dt>
              <Name>{name}</Name>
            </dt>
            <dd className="flex flex-wrap gap-1 font-mono text-xs">
              {elements.slice(0, MOST_SHOWN).map((element, at) => (
                <span key={at} className="rounded bg-raised px-1.5 py-0.5 wrap-anywhere">
                  {element}
                </span>
              ))}
              <span className="py-0.5 font-sans text-muted">
                {elements.length === 0
                  ? 'empty'
                  : elements.length > MOST_SHOWN &&
                    `and ${formatCount(elements.length - MOST_SHOWN)} more; search to find one`}
              </span>
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
