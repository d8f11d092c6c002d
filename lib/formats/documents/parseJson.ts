import { printParseErrorCode, visit } from 'jsonc-parser';
import { InputError, type Place } from './InputError';

const PROBLEMS = new Map([
  ['InvalidSymbol', 'unexpected text'],
  ['PropertyNameExpected', 'a name in double quotes is expected'],
  ['ValueExpected', 'a value is expected'],
  ['ColonExpected', 'a colon is expected'],
  ['CommaExpected', 'a comma is expected'],
  ['CloseBraceExpected', 'a closing } is missing; the file may be cut off'],
  ['CloseBracketExpected', 'a closing ] is missing; the file may be cut off'],
  ['EndOfFileExpected', 'a comma is expected'],
  ['InvalidCommentToken', 'JSON has no comments'],
  ['UnexpectedEndOfString', 'a string is not closed'],
]);

/** `JSON.parse` for a piece of a file that begins at `start`, with errors placed in the file. */
export function parseJson(text: string, start: Place): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // V8's messages give no position for the commonest mistakes, so a second parser finds it.
    const onError = (code: number, offset: number, _length: number, line: number, column: number): never => {
      const name = printParseErrorCode(code);
      const problem =
        offset >= text.length && text.trim() !== '' ? 'it ends too early; the file may be cut off' : PROBLEMS.get(name);
      throw new InputError(`not valid JSON: ${problem ?? name.replace(/\B[A-Z]/g, ' $&').toLowerCase()}.`, {
        place: { line: start.line + line, column: column + (line === 0 ? start.column : 1) },
      });
    };
    visit(text, { onError }, { disallowComments: true });
    throw new InputError(`not valid JSON: ${(error as Error).message}.`, { place: start });
  }
}
