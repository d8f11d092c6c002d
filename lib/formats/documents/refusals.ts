import { inMiB, LIMITS } from '../../decision/limits';
import { InputError, type Place } from './InputError';

export function jsonTooLarge(): InputError {
  const advice = 'Split it into several files; only logs and whyhere exports have no limit.';
  return new InputError(`over the limit of ${inMiB(LIMITS.jsonBytes)} for a JSON file. ${advice}`, { pastLimit: true });
}

export function yamlTooLarge(): InputError {
  const advice = `Use JSON (kubectl get -o json), which is read up to ${inMiB(LIMITS.jsonBytes)}.`;
  return new InputError(`over the limit of ${inMiB(LIMITS.yamlBytes)} for a YAML file. ${advice}`, { pastLimit: true });
}

export function nestedTooDeep(place?: Place): InputError {
  return new InputError(`nested deeper than the limit of ${LIMITS.nesting} levels.`, { place });
}
