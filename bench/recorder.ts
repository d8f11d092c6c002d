import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Planner, startRecorder, wireOf } from '../e2e/support/planner';
import { Server } from '../e2e/support/whyhere';
import { median, ms, percentile, timed, type Figure } from './measure';

const [WARM_UP, ROUNDS, CALLS_A_ROUND] = [100, 200, 25];

/** Rounds of questions on one stream, sent in turns straight to the actuator and through the recorder. */
export async function recorder(folder: string): Promise<Figure[]> {
  const wire = wireOf('0.4') as Record<'request', (...values: unknown[]) => Buffer>;
  const actuator = fork(new URL('actuator.ts', import.meta.url));
  const [address] = await once(actuator, 'message');
  const server = await Server.start(['--no-cluster', '--database', join(folder, 'archive.db')]);
  const proxy = await startRecorder(address, server.url);
  const planners = [new Planner(address), new Planner(proxy.address)];
  const measure = async (state: string): Promise<Figure> => {
    const times: number[][] = [[], []];
    for (let round = -WARM_UP; round < ROUNDS; round++) {
      for (let call = 0; call < CALLS_A_ROUND; call++) {
        const request = wire.request(`shop/intent-${Math.abs(round) % 20}`, 180 + call);
        for (const [way, planner] of planners.entries()) {
          const time = await timed(() => planner.ask(request));
          if (round >= 0) times[way].push(time);
        }
      }
      await sleep(100);
    }
    const [direct, recorded] = times.map((each) => percentile(each, 0.99));
    return {
      work: `A call through the recorder, p99, with whyhere ${state}`,
      measured: `${ms(recorded)} (median ${ms(median(times[1]))})`,
      baseline: `${ms(direct)} (median ${ms(median(times[0]))}), direct`,
      result: `+${ms(recorded - direct)}`,
      target: '≤ +2 ms',
      holds: recorded - direct <= 2,
    };
  };
  try {
    const up = await measure('up');
    await server.stop();
    return [up, await measure('down')];
  } finally {
    for (const planner of planners) planner.close();
    await Promise.all([proxy.stop(), server.stop(), actuator.disconnect()]);
  }
}
