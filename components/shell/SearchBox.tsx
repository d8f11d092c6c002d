import { Search } from 'lucide-react';
import { usePathname, useRouter } from 'next/navigation';
import { useRef, useState, type FormEvent, type ReactNode } from 'react';
import { listPath, useListUrl } from '../list/url';
import { Key } from '../ui/Key';
import { useShortcut } from '../ui/useShortcut';

/** Waits for the rows of this very search. Gives nothing if there are none, or if the reader has moved on. */
async function firstResult(box: HTMLInputElement): Promise<HTMLElement | null> {
  const text = box.value;
  while (box.value === text && document.activeElement === box) {
    const results = document.querySelector<HTMLElement>('[data-results-for]');
    if (results?.dataset.resultsFor === text) return results.querySelector<HTMLElement>('[data-row]');
    await new Promise(requestAnimationFrame);
  }
  return null;
}

/** On the list it filters as you type. Anywhere else, Enter opens the list. */
export function SearchBox(): ReactNode {
  const onList = usePathname() === '/';
  const router = useRouter();
  const [{ q }, setUrl] = useListUrl();
  const [draft, setDraft] = useState('');
  const input = useRef<HTMLInputElement>(null);
  const awaited = useRef<{ text: string; opens: boolean }>(null);
  useShortcut(['/'], () => {
    input.current?.focus();
    input.current?.select();
  });

  const type = (text: string): void => {
    if (onList) void setUrl({ q: text || null, missed: null }, { history: q ? 'replace' : 'push' });
    else setDraft(text);
  };
  // Enter moves to the first result and a second one opens it, even if both come before the results do.
  const goToFirstResult = async (box: HTMLInputElement): Promise<void> => {
    if (awaited.current?.text === box.value) {
      awaited.current.opens = true;
      return;
    }
    const wish = { text: box.value, opens: false };
    awaited.current = wish;
    const row = await firstResult(box);
    if (awaited.current === wish) awaited.current = null;
    row?.focus();
    if (wish.opens) row?.click();
  };
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (onList) return void goToFirstResult(input.current!);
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
