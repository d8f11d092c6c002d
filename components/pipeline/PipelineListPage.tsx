'use client';

import type { ReactNode } from 'react';
import { pipelinePath, withQuery } from '@/lib/api/paths';
import { useCounts } from '../list/useCounts';
import { Card } from '../ui/Card';
import { Loaded } from '../ui/Loaded';
import { RangePage, useRange } from '../ui/RangePage';
import { Shares } from '../ui/Shares';

export function PipelineListPage(): ReactNode {
  const [range] = useRange();
  return (
    <RangePage title="Pipelines">
      <Card title="Decisions by pipeline" hint="Open one to see what its steps do, and to backtest a change.">
        <Loaded query={useCounts(range)} what="the pipelines">
          {({ total, facets: { pipeline } }) => (
            <div className="max-w-3xl">
              {pipeline.distinct === 0 && (
                <p className="text-muted">No decision of this time range names a pipeline.</p>
              )}
              <Shares
                label="Pipelines"
                total={total}
                rows={pipeline.values.map(({ value, count }) => ({
                  name: value,
                  count,
                  href: withQuery(pipelinePath(value), { ...range }),
                }))}
              />
            </div>
          )}
        </Loaded>
      </Card>
    </RangePage>
  );
}
