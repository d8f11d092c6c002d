import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { DecodeStream } from 'encoding-sniffer';
import { InputError } from '../../formats/documents/InputError';
import type { TextSource } from '../../formats/documents/readDocuments';
import type { NumaChoice } from '../worker/protocol';

export interface Input extends TextSource {
  name: string;
  /** Its decisions are labelled as demo data, and stay so in exports. */
  demo?: boolean;
  numa?: NumaChoice;
  /** How much has been read, from 0 to 1, where the size is known. */
  progress(): number | null;
  /** Of the bytes read so far. */
  digest(): string;
}

/** Larger chunks of text go to V8's large-object space, where they are dear to make and slow to be freed. */
const CHUNK_BYTES = 96 * 1024;
const FILE_PROBLEMS = new Map([
  ['ENOENT', 'there is no such file.'],
  ['EISDIR', 'it is a folder. Name its files, as in folder/*.json.'],
  ['EACCES', 'you may not read it.'],
]);

export function inputName(file: string): string {
  return file === '-' ? 'standard input' : file;
}

/** `-` is standard input. */
export function openFile(file: string, { hashed = false } = {}): Input {
  if (file === '-') return toInput(inputName(file), process.stdin, undefined, hashed);
  try {
    const stats = statSync(file);
    return toInput(
      file,
      createReadStream(file, { highWaterMark: CHUNK_BYTES }),
      stats.isFile() ? stats.size : undefined,
      hashed,
    );
  } catch (error) {
    throw toInputError(error);
  }
}

export function openBytes(name: string, bytes: Uint8Array): Input {
  function* slices(): Generator<Uint8Array> {
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES);
  }
  return toInput(name, Readable.from(slices()), bytes.length, true);
}

function toInput(name: string, bytes: Readable, size: number | undefined, hashed: boolean): Input {
  const hash = createHash('sha256');
  let read = 0;
  async function* measure(source: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of source) {
      read += chunk.length;
      if (hashed) hash.update(chunk);
      yield chunk;
    }
  }
  async function* chunks(): AsyncGenerator<string> {
    try {
      yield* pipeline(
        bytes,
        measure,
        new DecodeStream({ transportLayerEncodingLabel: 'utf-8', maxBytes: 4 }),
        () => {},
      );
    } catch (error) {
      throw toInputError(error);
    }
  }
  return {
    name,
    size,
    chunks: chunks(),
    progress: () => (size ? read / size : null),
    digest: () => hash.copy().digest('base64url'),
  };
}

function toInputError(error: unknown): InputError {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return new InputError(FILE_PROBLEMS.get(code) ?? message);
}
