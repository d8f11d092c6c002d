import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The folder of reference results, which is not part of this repository. */
export const CORPUS: string | undefined = process.env.WHYHERE_CORPUS ? resolve(process.env.WHYHERE_CORPUS) : undefined;

export function corpusPath(path: string): string {
  return join(CORPUS ?? '', path);
}

export function corpusJson<T>(path: string, withoutCorpus: T): T {
  return CORPUS ? (JSON.parse(readFileSync(corpusPath(path), 'utf8')) as T) : withoutCorpus;
}
