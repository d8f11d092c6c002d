import { useShortcut } from './useShortcut';

/** j and k move through the decisions on the page. */
export function useRowKeys(): void {
  useShortcut(['j', 'k'], (key) => {
    const rows = [...document.querySelectorAll<HTMLElement>('[data-row]')];
    const current = rows.indexOf(document.activeElement as HTMLElement);
    rows[current < 0 ? 0 : current + (key === 'j' ? 1 : -1)]?.focus();
  });
}
