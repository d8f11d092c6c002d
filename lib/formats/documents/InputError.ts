export interface Place {
  line: number;
  column: number;
}

/** A file that cannot be read at all. Nothing from it is kept. */
export class InputError extends Error {
  constructor(
    readonly problem: string,
    readonly details: { place?: Place; pastLimit?: boolean } = {},
  ) {
    super(problem);
  }

  describe(fileName: string): string {
    const { place } = this.details;
    return `${fileName}${place ? `, line ${place.line}, column ${place.column}` : ''}: ${this.problem}`;
  }
}
