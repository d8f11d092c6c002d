import { memo, type ReactNode } from 'react';
import type { Step } from '@/lib/decision/model';
import { multiplierLabel } from '@/lib/explain/labels';
import { Name } from '../ui/Name';

export function describeStep({
  name,
  description,
  parameters,
}: Pick<Step, 'name' | 'description' | 'parameters'>): string {
  return [name, description?.trim(), ...parameters.map(({ name: key, value }) => `${key}: ${value}`)]
    .filter(Boolean)
    .join('\n');
}

export function StepName({ steps, position }: { steps: Step[]; position: number }): ReactNode {
  return <NumberedName step={steps[position]} position={position} />;
}

/** A what-if replaces one step and leaves the rest as they are, and every chart names them all. */
const NumberedName = memo(function NumberedName({ step, position }: { step: Step; position: number }): ReactNode {
  return (
    <span title={describeStep(step)} className="flex items-baseline gap-1.5 text-left leading-tight font-normal">
      <span className="min-w-4 shrink-0 text-right text-xs text-muted tabular-nums">{position + 1}</span>{' '}
      <span className="min-w-0">
        <Name>{step.name}</Name>
        {step.multiplier !== null && step.kind !== 'filter' && (
          <span className="text-xs whitespace-nowrap text-muted"> {multiplierLabel(step)}</span>
        )}
      </span>
    </span>
  );
});

/** The rows before and after the steps, lined up with their names. */
export function EdgeName({ children }: { children: string }): ReactNode {
  return <span className="block pl-5.5 text-left font-medium">{children}</span>;
}
