import { Component, type ReactNode, type RefObject } from 'react';

interface Props {
  scroller: RefObject<HTMLDivElement | null>;
  /** The row being read is held in place only while this stays the same. */
  listKey: string;
  onPushedAbove(): void;
  onTop(): void;
  children: ReactNode;
}

type Anchor = { row: Element; top: number } | null;

export function isBeingRead(scroller: HTMLElement | null): boolean {
  return (
    scroller !== null && (scroller.scrollTop > 0 || scroller.querySelector('[data-row]:is(:hover, :focus)') !== null)
  );
}

/**
 * Scrolls by as much as new rows push the one being read. Browsers' own anchoring is off at the very top, where new
 * rows arrive. It is a class because only a class can measure the page just before React changes it.
 */
export class SteadyScroller extends Component<Props> {
  override getSnapshotBeforeUpdate(previous: Props): Anchor {
    const scroller = this.props.scroller.current;
    if (!scroller || previous.listKey !== this.props.listKey || !isBeingRead(scroller)) return null;
    const edge = scroller.getBoundingClientRect().top;
    const row =
      scroller.querySelector('[data-row]:hover') ??
      [...scroller.querySelectorAll('[data-row]')].find((each) => each.getBoundingClientRect().bottom > edge + 1);
    return row ? { row, top: row.getBoundingClientRect().top } : null;
  }

  override componentDidUpdate(previous: Props, _state: unknown, anchor: Anchor): void {
    const scroller = this.props.scroller.current!;
    const content = scroller.firstElementChild as HTMLElement;
    if (previous.listKey !== this.props.listKey) {
      content.style.minHeight = '';
      scroller.scrollTop = 0;
    }
    const shift = anchor?.row.isConnected ? anchor.row.getBoundingClientRect().top - anchor.top : 0;
    if (Math.abs(shift) < 1) return;
    // A short list needs room to scroll into.
    content.style.minHeight = `calc(100% + ${scroller.scrollTop + shift}px)`;
    scroller.scrollTop += shift;
    if (shift > 0) this.props.onPushedAbove();
  }

  override render(): ReactNode {
    const { scroller, onTop, children } = this.props;
    return (
      <div
        ref={scroller}
        onScroll={({ currentTarget }) => currentTarget.scrollTop === 0 && onTop()}
        className="relative min-h-0 flex-1 overflow-y-auto [overflow-anchor:none]"
      >
        <div>{children}</div>
      </div>
    );
  }
}
