import { Fragment, type ReactNode } from 'react';

/** Text that wraps at its underscores and capitals before it wraps anywhere else. */
export function Wrappable({ children }: { children: string }): ReactNode {
  return children.split(/(?<=_)|(?<=[a-z])(?=[A-Z])/).map((part, position) => (
    <Fragment key={position}>
      {position > 0 && <wbr />}
      {part}
    </Fragment>
  ));
}

/** A step's or a host's name. */
export function Name({ children }: { children: string }): ReactNode {
  return (
    <span className="font-mono text-[0.94em] wrap-anywhere">
      <Wrappable>{children}</Wrappable>
    </span>
  );
}
