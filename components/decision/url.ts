import { parseAsNativeArrayOf, parseAsString, useQueryStates, type UseQueryStatesReturn } from 'nuqs';

const parsers = {
  /** The host that why-not answers for. */
  host: parseAsString,
  pin: parseAsNativeArrayOf(parseAsString),
};

export function useDecisionUrl(): UseQueryStatesReturn<typeof parsers> {
  return useQueryStates(parsers);
}
