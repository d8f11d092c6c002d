import { useEffect, useRef, useState } from 'react';
import { callApi } from '@/lib/api/fetchApi';
import { backtestLineSchema, type BacktestLine } from '@/lib/api/fleet';

async function* readLines(response: Response): AsyncGenerator<BacktestLine> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop()!;
    for (const line of lines) yield backtestLineSchema.parse(JSON.parse(line));
  }
}

/** `state` is the latest line from the server. Leaving the page cancels the work. */
export function useBacktest(): { state: BacktestLine | null; run(path: string): Promise<void>; cancel(): void } {
  const [state, setState] = useState<BacktestLine | null>(null);
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);

  const run = async (path: string): Promise<void> => {
    running.current?.abort();
    const { signal } = (running.current = new AbortController());
    setState({ progress: { examined: 0, total: 0 } });
    try {
      for await (const line of readLines(await callApi(path, { signal, headers: { accept: 'application/x-ndjson' } })))
        setState(line);
    } catch (error) {
      if (!signal.aborted) setState({ error: (error as Error).message });
    }
  };
  const cancel = (): void => {
    running.current?.abort();
    setState(null);
  };
  return { state, run, cancel };
}
