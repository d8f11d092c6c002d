export const AXIS = { stroke: 'var(--color-line)', tick: { fill: 'var(--color-muted)', fontSize: 11 } };

export const TOOLTIP = {
  isAnimationActive: false,
  cursor: { fill: 'var(--color-raised)', stroke: 'var(--color-faint)' },
  wrapperStyle: { zIndex: 20 },
  contentStyle: {
    background: 'var(--color-surface)',
    borderColor: 'var(--color-line)',
    borderRadius: 6,
    padding: '6px 10px',
    fontSize: 12,
  },
  itemStyle: { color: 'var(--color-ink)', padding: 0 },
};
