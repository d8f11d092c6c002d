export function kubeconfigFor(port: number, name = 'stand-in'): string {
  return JSON.stringify({
    'current-context': name,
    clusters: [{ name, cluster: { server: `http://127.0.0.1:${port}` } }],
    users: [{ name, user: { token: 'test' } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  });
}
