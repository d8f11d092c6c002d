import { installPackages } from './install.js';
import { findProgram, installDebianPackage, installPrograms } from './programs.js';
import { run } from './shell.js';

await installPackages();
await installPrograms();
if (!findProgram('jq')) installDebianPackage('jq');
await import('./build.js');
run('tsx', ['bench/main.ts', ...process.argv.slice(2)]);
