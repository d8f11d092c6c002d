import { Search } from 'lucide-react';
import { usePathname, useRouter } from 'next/navigation';
import { useRef, useState, type FormEvent, type ReactNode } from 'react';
import { listPath, useListUrl } from '../list/url';
import { Key } from '../ui/Key';
import { useShortcut } from '../ui/useShortcut';

/** Waits for the rows of this very search, or a quick second Enter would open a row of the previous one. */
function focusFirstResult(box: HTMLInputElement, text: string): void {
  if (box.value !== text || document.activeElement !== box) return;
  const results = document.querySelector<HTMLElement>('[data-results-for]');
  if (results?.dataset.resultsFor === text) results.querySelector<HTMLElement>('[data-row]')?.focus();
  else requestAnimationFrame(() => focusFirstResult(box, text));
}

/** On the list it filters as you type. Anywhere else, Enter opens the list. */
export function SearchBox(): ReactNode {
  const onList = usePathname() === '/';
  const router = useRouter();
  const [{ q }, setUrl] = useListUrl();
  const [draft, setDraft] = useState('');
  const input = useRef<HTMLInputElement>(null);
  useShortcut(['/'], () => {
    input.current?.focus();
    input.current?.select();
  });

  const type = (text: string): void => {
    if (onList) void setUrl({ q: text || null, missed: null }, { history: q ? 'replace' : 'push' });
    else setDraft(text);
  };
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (onList) return focusFirstResult(input.current!, input.current!.value);
    router.push(listPath({ q: draft }));
    setDraft('');
  };

  return (
    <form role="search" onSubmit={submit} className="relative mr-auto flex max-w-xl min-w-28 flex-1 items-center">
      <Search className="pointer-events-none absolute left-2.5 size-3.5 text-muted" />
      <input
        ref={input}
        type="search"
        aria-label="Search by workload id, request id or winning host"
        aria-keyshortcuts="/"
        placeholder="Workload id, request id or winning host"
        autoComplete="off"
        spellCheck={false}
        maxLength={300}
        value={onList ? (q ?? '') : draft}
        onChange={(event) => type(event.target.value)}
        className="field peer w-full bg-page pl-8 text-ellipsis placeholder-shown:pr-8"
      />
      <Key className="absolute right-2 hidden peer-placeholder-shown:block">/</Key>
    </form>
  );
}
