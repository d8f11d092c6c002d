// In a process of its own, as a real one is.
import { Actuator, wireOf } from '../e2e/support/planner';

const actuator = await new Actuator(wireOf('0.4').response(), { keeps: false }).start();
process.send!(actuator.address);
process.on('disconnect', () => actuator.stop());
