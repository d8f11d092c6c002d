import type { LogLine } from '../Format';

/** `I1225 17:30:39.995478   29841 file.go:135] "message" key="value"`, perhaps after kubectl's prefix and timestamp. */
export const KLOG_LINE =
  /^\ufeff?(?:\[[^\]\n]{1,400}\] )?(?:(\d{4}-\d\d-\d\dT\S{8,30}) )?[IWEF](\d{4} \d\d:\d\d:\d\d\.\d{6}) +\d+ \S{1,200}\] /m;

const COLOUR_CODE = /\x1b\[[\d;]*m/g;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const MESSAGE = new RegExp(`^${QUOTED}`);
const PAIR = new RegExp(String.raw` (\w{1,40})=(${QUOTED}|-?\d+(?= |$))`, 'g');

/** Go's escapes are nearly JSON's. The others appear in no field that is read. */
function unquote(value: string): unknown {
  return JSON.parse(
    value.replace(/\\(.)|[\0-\x1f]/g, (escape, letter = '?') => (/["\\nt]/.test(letter) ? escape : '?')),
  );
}

/** Its `time` is empty unless kubectl added one: klog's own `stamp` has no year and no zone. */
export function readKlogLine(pasted: string): LogLine | null {
  const line = pasted.replace(COLOUR_CODE, '').replaceAll('\u00a0', ' ');
  const head = KLOG_LINE.exec(line);
  if (!head) return null;
  const rest = line.slice(head[0].length).trimEnd();
  const [message = ''] = MESSAGE.exec(rest) ?? [];
  const pairs = [...rest.slice(message.length).matchAll(PAIR)].map(([, key, value]) => [
    key,
    value[0] === '"' ? unquote(value) : Number(value),
  ]);
  return Object.assign(Object.fromEntries(pairs), {
    time: head[1] ?? '',
    stamp: head[2],
    msg: message && unquote(message),
  });
}
