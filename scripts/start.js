import { installPackages } from './install.js';

await installPackages();
await import('./build.js');

// In this process, so that a signal sent to npm's child reaches the server.
process.chdir(process.env.INIT_CWD ?? '.');
process.argv.splice(2, 0, 'serve', '--demo-without-cluster');
await import(new URL('../dist/whyhere.js', import.meta.url).href);
