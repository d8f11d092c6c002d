import { OWN_GROUP } from '../access/rights';
import { HttpProblem } from '../http/problem';

/** `allowed` is undefined where there is no sign-in. */
export function permit(allowed: boolean | undefined, verb: string, resource: string): void {
  if (allowed === false)
    throw new HttpProblem(403, `That takes the right to ${verb} ${resource} in the API group ${OWN_GROUP}.`);
}
