import { useEffect, useEffectEvent } from 'react';

/** Runs `action` on a bare key press, unless the reader is typing. */
export function useShortcut(keys: string[], action: (key: string) => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const typing = (event.target as Element).closest(
      'input:not([type=checkbox], [type=range]), textarea, select, [role=alertdialog]',
    );
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !keys.includes(event.key)) return;
    event.preventDefault();
    action(event.key);
  });
  useEffect(() => {
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
}
