import { describeImport } from '../api/describeImport';
import { closeForWriting, openForWriting } from '../archive/open';
import { InputError } from '../formats/documents/InputError';
import { importInput } from '../server/input/importInput';
import { inputName, openFile } from '../server/input/openInput';
import { locateArchive } from './locations';
import { printable, ProgressLine, warn, warnOfWarnings } from './terminal';

export async function importCommand(files: string[], { database }: { database?: string }): Promise<void> {
  const db = await openForWriting(locateArchive(database));
  for (const file of new Set(files)) {
    const progress = new ProgressLine();
    try {
      const result = await importInput(db, openFile(file, { hashed: true }), (state) => progress.show(state));
      progress.clear();
      warnOfWarnings(result.name, result);
      console.log(printable(`${result.name}: ${describeImport(result)}`));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warn(`${error.describe(inputName(file))} Nothing from it was stored.`);
      process.exitCode = 1;
    }
  }
  await closeForWriting(db);
}
