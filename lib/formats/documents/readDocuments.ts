import { LIMITS } from '../../decision/limits';
import { InputError } from './InputError';
import { JsonSplitter } from './JsonSplitter';
import { holdsLogLine, LogSplitter } from './LogSplitter';
import { parseYaml } from './parseYaml';
import { jsonTooLarge, yamlTooLarge } from './refusals';
import { withoutContainerLogs } from './withoutContainerLogs';
import { holdsEntries, Unwrapper, type Document } from './Unwrapper';

export interface TextSource {
  chunks: AsyncIterable<string> | Iterable<string>;
  /** In bytes, where it is known beforehand. It lets a file past a limit be refused unread. */
  size?: number;
  /** Called if it turns out to be a log, which cannot fail to parse and may never end. */
  onLog?(): void;
}

/** A log may begin with some plain text. */
const OPENING_LENGTH = 65_536;
// YAML's flow style also opens with a bracket, but not with a quoted name.
const OPENS_AS_JSON = /^[\s[]*\{\s*["}]|^\s*\[[\s[]*(\]|$)/;
const OPENS_AS_EXPORT = /^\s*\{\s*"format"\s*:\s*"whyhere\//;

/** The documents of one file, a batch for each chunk of text, so that no `await` stands between two small ones. */
export async function* readDocuments({ chunks, size = 0, onLog }: TextSource): AsyncGenerator<Iterable<Document>> {
  const rest = withoutContainerLogs(chunks);
  try {
    let opening = '';
    // A piped log is recognised by its first line, without waiting for more.
    let isLog = false;
    let checked = 0;
    while (opening.length < OPENING_LENGTH && !isLog) {
      const next = await rest.next();
      if (next.done) break;
      opening += next.value;
      if (!next.value.includes('\n')) continue;
      isLog = holdsLogLine(opening.slice(checked));
      checked = opening.lastIndexOf('\n');
    }
    const text = (async function* (): AsyncGenerator<string> {
      yield opening;
      yield* rest;
    })();
    if (isLog || holdsLogLine(opening.slice(checked))) {
      onLog?.();
      yield* readLog(text);
    } else if (OPENS_AS_JSON.test(opening))
      yield* readJson(text, size, OPENS_AS_EXPORT.test(opening) ? Infinity : LIMITS.jsonBytes);
    else yield* readYaml(text, size);
  } finally {
    await rest.return(undefined);
  }
}

async function* readJson(text: AsyncIterable<string>, size: number, limit: number): AsyncGenerator<Iterable<Document>> {
  const splitter = new JsonSplitter(holdsEntries);
  const unwrapper = new Unwrapper();
  function* documentsIn(chunk: string): Generator<Document> {
    for (const piece of splitter.push(chunk)) yield* unwrapper.open(piece);
  }
  let read = 0;
  for await (const chunk of text) {
    read += chunk.length;
    if (Math.max(size, read) > limit) throw jsonTooLarge();
    yield documentsIn(chunk);
  }
  splitter.end();
}

async function* readLog(text: AsyncIterable<string>): AsyncGenerator<Iterable<Document>> {
  const splitter = new LogSplitter();
  for await (const chunk of text) yield splitter.push(chunk);
  yield splitter.end();
}

async function* readYaml(text: AsyncIterable<string>, size: number): AsyncGenerator<Iterable<Document>> {
  let whole = '';
  for await (const chunk of text) {
    whole += chunk;
    if (Math.max(size, whole.length) > LIMITS.yamlBytes) throw yamlTooLarge();
  }
  const documents = parseYaml(whole).filter((document) => document !== null);
  if (documents.length === 0)
    throw new InputError('it is empty. If a command wrote it, check that the command succeeded.');
  if (documents.every((document) => typeof document !== 'object')) {
    throw new InputError(
      'it is plain text, not JSON or YAML. With kubectl get, add -o json. Cortex logs JSON only since 2026-04-13.',
      {
        place: { line: 1, column: 1 },
      },
    );
  }
  const unwrapper = new Unwrapper();
  for (const value of documents) yield unwrapper.open({ value });
}
