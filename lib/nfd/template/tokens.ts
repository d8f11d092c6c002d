import { Unsupported } from '../model';
import { TemplateError } from './values';

export interface Token {
  text: string;
  /** No space stands before it, so a field name belongs to what precedes it. */
  joined: boolean;
}

/** Literal text, or the tokens between one pair of braces. */
export type Piece = string | Token[];

const CLOSE = /\s-\}\}|\}\}/y;
const COMMENT = /\/\*[^]*?\*\//y;
const TOKEN = /"(?:[^"\\\n]|\\.)*"|`[^`]*`|:=|[=|(),]|[+-]?\.?\d[\w.]*|[$.][\p{L}\p{Nd}_]*|[\p{L}_][\p{L}\p{Nd}_]*/uy;
const SPACES = ' \t\r\n';

function matchAt(pattern: RegExp, source: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(source)?.[0];
}

export function splitTemplate(source: string): Piece[] {
  const pieces: Piece[] = [];
  let at = 0;
  for (let open = source.indexOf('{{'); open >= 0; open = source.indexOf('{{', at)) {
    const trims = /^-[ \t\r\n]/.test(source.slice(open + 2, open + 4));
    let end = open;
    while (trims && end > at && SPACES.includes(source[end - 1])) end--;
    pieces.push(source.slice(at, end));
    at = open + (trims ? 4 : 2);

    const comment = matchAt(COMMENT, source, at);
    at += comment?.length ?? 0;
    const tokens: Token[] = [];
    let close: string | undefined;
    for (let joined = false; !(close = matchAt(CLOSE, source, at));) {
      if (at >= source.length || comment) throw new TemplateError('unclosed action');
      if (source[at] === "'") throw new Unsupported('whyhere does not support character constants');
      const text = SPACES.includes(source[at]) ? '' : matchAt(TOKEN, source, at);
      if (text === undefined) throw new TemplateError(`bad character ${JSON.stringify(source[at])}`);
      if (text) tokens.push({ text, joined });
      [at, joined] = [at + (text.length || 1), text !== ''];
    }
    if (!comment) pieces.push(tokens);
    at += close.length;
    while (close.length > 2 && at < source.length && SPACES.includes(source[at])) at++;
  }
  return [...pieces, source.slice(at)].filter((piece) => piece !== '');
}
