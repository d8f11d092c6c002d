import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { kubeconfigFor } from '../testing/kubeconfig';
import { temporaryPath } from '../testing/archive';
import { findKubeconfigs, loadKubeconfig, requireCluster } from './kubeconfig';

function fileWith(text) {
  const path = temporaryPath();
  writeFileSync(path, text);
  return path;
}

it('merges the files of KUBECONFIG as kubectl does: the first wins, and absent ones are ignored', async () => {
  const paths = [
    fileWith(kubeconfigFor(1, 'a')),
    '/nonexistent',
    fileWith(kubeconfigFor(2, 'a')),
    fileWith(kubeconfigFor(3, 'b')),
  ];
  const kubeconfigs = findKubeconfigs({ KUBECONFIG: paths.join(':') });
  const serverOf = async (context) => requireCluster(await loadKubeconfig({ kubeconfigs, context })).server;
  expect([await serverOf(), await serverOf('b')]).toEqual(['http://127.0.0.1:1', 'http://127.0.0.1:3']);
  await expect(serverOf('c')).rejects.toThrow(/no context "c"/);
});

it('does not quote a broken kubeconfig, which holds credentials', async () => {
  const failure = await loadKubeconfig({ kubeconfigs: [fileWith('token: s3cret\n  x: [')] }).catch(
    (error) => error.message,
  );
  expect(failure).toMatch(/^Cannot read the kubeconfig/);
  expect(failure).not.toContain('s3cret');
});
