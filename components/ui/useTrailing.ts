import { startTransition, useEffect, useState } from 'react';

/** Follows `value` one paint later. `useDeferredValue` would not, inside a render that is deferred already. */
export function useTrailing<T>(value: T): T {
  const [trailing, setTrailing] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => startTransition(() => setTrailing(value)), 50);
    return () => clearTimeout(timer);
  }, [value]);
  return trailing;
}
