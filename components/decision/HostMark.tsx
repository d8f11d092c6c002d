import type { ReactNode } from 'react';
import type { Featured } from './featured';

const SHAPES = [
  'M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0',
  'M-3.5-3.5h7v7h-7z',
  'M0-5l5 5l-5 5l-5-5z',
  'M0-4.5l4.5 8h-9z',
  'M0 4.5l4.5-8h-9z',
  'M-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z',
  'M4.5 0l-8 4.5v-9z',
];

export function shapeOf({ shape }: Featured): string {
  return SHAPES[shape % SHAPES.length];
}

export function HostMark({ featured }: { featured: Featured }): ReactNode {
  return (
    <svg aria-hidden viewBox="-6 -6 12 12" className="size-3 shrink-0">
      <path d={shapeOf(featured)} fill={featured.color} />
    </svg>
  );
}
