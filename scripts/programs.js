import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT, succeeds } from './shell.js';

const CONTROL_PLANE = join(ROOT, '.tools', 'control-plane');
const CONTROL_PLANE_PROGRAMS = ['etcd', 'kube-apiserver', 'kube-scheduler', 'kubectl'];

/** @param {string} name */
export function findProgram(name) {
  const folders = [join(CONTROL_PLANE, 'bin'), ...(process.env.PATH ?? '').split(delimiter)];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

export async function findChromium() {
  const { chromium } = await import('@playwright/test');
  const installed = ['chromium', 'chromium-browser', 'google-chrome'].map(findProgram);
  return [process.env.WHYHERE_CHROMIUM, ...installed, chromium.executablePath()].find(
    (path) => path && existsSync(path),
  );
}

export function hasControlPlane() {
  return CONTROL_PLANE_PROGRAMS.every(findProgram);
}

/** @param {string} name */
export function installDebianPackage(name) {
  if (process.getuid?.() !== 0 || !findProgram('apt-get')) return false;
  succeeds('apt-get', ['update', '-qq']);
  return succeeds('apt-get', ['install', '-y', '-qq', '--no-install-recommends', name], {
    DEBIAN_FRONTEND: 'noninteractive',
  });
}

/** Installs what the browser and cluster tests need. Returns a line for each thing that could not be installed. */
export async function installPrograms() {
  if (!(await findChromium()) && !installDebianPackage('chromium')) succeeds('playwright', ['install', 'chromium']);

  const conda = ['micromamba', 'mamba', 'conda'].map(findProgram).find(Boolean);
  if (!hasControlPlane() && conda) {
    const packages = ['etcd', 'kubernetes-server=1.34', 'kubernetes-client=1.34'];
    succeeds(conda, [
      'create',
      '-y',
      '-q',
      '-p',
      CONTROL_PLANE,
      '--override-channels',
      '-c',
      'conda-forge',
      ...packages,
    ]);
  }

  const missing = [];
  if (!(await findChromium())) {
    missing.push(
      'Chromium could not be installed, so the browser and cluster suites are skipped. Install it, or set WHYHERE_CHROMIUM.',
    );
  }
  if (!hasControlPlane()) {
    const names = CONTROL_PLANE_PROGRAMS.filter((name) => !findProgram(name)).join(', ');
    missing.push(
      `${names} could not be installed, so the cluster suite is skipped. Put them, or micromamba, on the PATH.`,
    );
  }
  return missing;
}
