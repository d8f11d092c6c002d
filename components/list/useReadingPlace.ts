import { useLayoutEffect, type MouseEvent, type RefObject } from 'react';

let left: { listKey: string; scrollTop: number; id: string } | undefined;

/** Coming back from a decision returns to its row. The list scrolls inside the page, where the browser does not do that. */
export function useReadingPlace(scroller: RefObject<HTMLElement | null>, listKey: string): (event: MouseEvent) => void {
  useLayoutEffect(() => {
    if (left?.listKey !== listKey) return;
    scroller.current!.scrollTo({ top: left.scrollTop });
    scroller.current!.querySelector<HTMLElement>(`[data-row="${left.id}"]`)?.focus({ preventScroll: true });
    left = undefined;
  }, [scroller, listKey]);

  return ({ target }) => {
    const id = (target as Element).closest<HTMLElement>('[data-row]')?.dataset.row;
    if (id) left = { listKey, scrollTop: scroller.current!.scrollTop, id };
  };
}
