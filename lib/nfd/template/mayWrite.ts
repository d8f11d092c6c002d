import { splitTemplate } from './tokens';

const GAP = '\0';
const SILENT = ['if', 'else', 'end', 'range', 'with', 'break', 'continue'];
/** A key that is nearly all computed could be any, and says nothing about whose it is. */
const LEAST_LITERAL = 3;

function fits(parts: string[], key: string): boolean {
  if (parts.length === 1) return key === parts[0];
  if (parts.join('').length < LEAST_LITERAL || !key.startsWith(parts[0])) return false;
  let at = parts[0].length;
  for (const part of parts.slice(1, -1)) {
    if (!key.includes(part, at)) return false;
    at = key.indexOf(part, at) + part.length;
  }
  return key.slice(at).endsWith(parts.at(-1)!);
}

/** Whether a line of the template has the shape of this key, judged by its literal text. */
export function mayWrite(source: string, key: string): boolean {
  try {
    const outline = splitTemplate(source).map((piece) =>
      typeof piece === 'string' ? piece : SILENT.includes(piece[0]?.text) || piece[1]?.text === ':=' ? '' : GAP,
    );
    return outline
      .join('')
      .split('\n')
      .some((line) => fits(line.trim().split('=')[0].split(GAP), key));
  } catch {
    return false;
  }
}
