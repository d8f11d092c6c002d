import { Unsupported } from '../model';
import { FUNCTIONS } from './functions';
import { splitTemplate, type Piece, type Token } from './tokens';
import { TemplateError, type Value } from './values';

type Base = { literal: Value } | { variable: string } | { call: string } | { group: Pipeline };
/** The variable '.' is dot. */
export type Operand = Base & { fields: string[] };

export interface Pipeline {
  variables: string[];
  declares: boolean;
  commands: Operand[][];
}

export type Statement =
  | string
  | { kind: 'action'; pipeline: Pipeline }
  | { kind: 'break' | 'continue' }
  | { kind: 'if' | 'with' | 'range'; pipeline: Pipeline; body: Statement[]; otherwise: Statement[] };

const DEEPEST = 100;
const REMOVED_BY_NFD = ['env', 'expandenv', 'getHostByName'];
const CONSTANTS = new Map<string, Value>([
  ['true', true],
  ['false', false],
  ['nil', null],
]);

function readLiteral(text: string): Value | undefined {
  if (text[0] === '`') return text.slice(1, -1).replaceAll('\r', '');
  if (/^[+-]?(0|[1-9]\d{0,17})$/.test(text)) return BigInt(text);
  if (/^[+-]?\.?\d/.test(text)) throw new Unsupported(`whyhere supports only plain whole numbers, not ${text}`);
  if (text[0] !== '"') return CONSTANTS.get(text);
  const escapes = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' };
  return text.slice(1, -1).replace(/\\(.)/g, (escape, letter: string) => {
    if (letter in escapes) return escapes[letter as keyof typeof escapes];
    throw /[abfvxuU0-7]/.test(letter)
      ? new Unsupported(`whyhere does not support the escape ${escape}`)
      : new TemplateError('invalid syntax');
  });
}

class Parser {
  private readonly variables = ['$', '.'];
  private depth = 0;
  private loops = 0;
  /** Reversed, so that the next is the last. */
  private tokens: Token[] = [];

  constructor(private readonly pieces: Piece[]) {}

  /** Reads up to an `end` or `else`, which it leaves in `tokens`, or to the end of the text. */
  statements(): Statement[] {
    const statements: Statement[] = [];
    for (let piece = this.pieces.pop(); piece !== undefined; piece = this.pieces.pop()) {
      this.tokens = typeof piece === 'string' ? [] : piece.reverse();
      if (this.next === 'end' || this.next === 'else') break;
      statements.push(typeof piece === 'string' ? piece : this.statement());
    }
    return statements;
  }

  expectNoMore(): void {
    if (this.next !== undefined) throw new TemplateError(`unexpected ${this.next}`);
  }

  private get next(): string | undefined {
    return this.tokens.at(-1)?.text;
  }

  private take(text: string): boolean {
    return this.next === text && Boolean(this.tokens.pop());
  }

  private nested<T>(read: () => T): T {
    if (++this.depth > DEEPEST) throw new Unsupported(`it nests deeper than the ${DEEPEST} levels that whyhere allows`);
    const result = read();
    this.depth--;
    return result;
  }

  private statement(): Statement {
    const kind = this.next;
    if (kind === 'define' || kind === 'template' || kind === 'block')
      throw new Unsupported(`whyhere does not support {{${kind}}}`);
    if (kind === 'if' || kind === 'with' || kind === 'range') return this.nested(() => this.block(kind));
    const jumps = kind === 'break' || kind === 'continue';
    if (jumps && this.loops === 0) throw new TemplateError(`{{${kind}}} outside {{range}}`);
    const statement: Statement = jumps ? (this.take(kind), { kind }) : { kind: 'action', pipeline: this.pipeline(1) };
    this.expectNoMore();
    return statement;
  }

  private block(kind: 'if' | 'with' | 'range'): Statement {
    const declared = this.variables.length;
    const isLoop = Number(kind === 'range');
    this.take(kind);
    const pipeline = this.pipeline(1 + isLoop);
    this.expectNoMore();
    this.loops += isLoop;
    const body = this.statements();
    this.loops -= isLoop;
    const hasElse = this.take('else');
    // `else if` shares its `end`.
    const isChained = hasElse && !isLoop && this.next === kind;
    if (hasElse && !isChained) this.expectNoMore();
    const otherwise = isChained ? [this.statement()] : hasElse ? this.statements() : [];
    if (!isChained && !this.take('end')) throw new TemplateError(`unexpected ${this.next ?? 'EOF'}`);
    this.expectNoMore();
    this.variables.length = declared;
    return { kind, pipeline, body, otherwise };
  }

  private pipeline(mostVariables: number): Pipeline {
    const ahead = this.tokens
      .slice(-4)
      .map(({ text }) => text)
      .reverse();
    const names = ahead[1] === ',' && mostVariables === 2 ? [ahead[0], ahead[2]] : ahead.slice(0, 1);
    const sign = ahead[names.length * 2 - 1];
    const variables = (sign === ':=' || sign === '=') && names.every((name) => name[0] === '$') ? names : [];
    this.tokens.length -= variables.length * 2;
    this.variables.push(...variables);

    const commands: Operand[][] = [];
    do {
      const operands: Operand[] = [];
      while (![undefined, '|', ')'].includes(this.next)) operands.push(this.operand(operands.length === 0));
      if (operands.length === 0) throw new TemplateError('missing value for command');
      commands.push(operands);
    } while (this.take('|') && this.next !== undefined);
    return { variables, declares: sign === ':=', commands };
  }

  private operand(isFirst: boolean): Operand {
    if (!isFirst && this.tokens.at(-1)!.joined) throw new TemplateError(`unexpected ${this.next} in operand`);
    const isField = (): boolean => /^\.[^\d]/.test(this.next ?? '');
    const fields = isField() ? [this.tokens.pop()!.text.slice(1)] : [];
    const base = fields.length > 0 ? { variable: '.' } : this.base(this.tokens.pop()!.text);
    while (isField() && this.tokens.at(-1)!.joined) fields.push(this.tokens.pop()!.text.slice(1));
    return { ...base, fields };
  }

  private base(text: string): Base {
    const literal = readLiteral(text);
    if (literal !== undefined) return { literal };
    if (this.variables.includes(text)) return { variable: text };
    if (text[0] === '$') throw new TemplateError(`undefined variable "${text}"`);
    if (FUNCTIONS.has(text) || text === 'and' || text === 'or') return { call: text };
    if (REMOVED_BY_NFD.includes(text)) throw new TemplateError(`function "${text}" not defined`);
    if (/^[\p{L}_]/u.test(text)) throw new Unsupported(`whyhere does not support a function "${text}"`);
    if (text !== '(') throw new TemplateError(`unexpected ${text}`);
    const group = this.nested(() => this.pipeline(1));
    if (!this.take(')')) throw new TemplateError('unclosed left paren');
    return { group };
  }
}

export function parseTemplate(source: string): Statement[] {
  const parser = new Parser(splitTemplate(source).reverse());
  const statements = parser.statements();
  parser.expectNoMore();
  return statements;
}
