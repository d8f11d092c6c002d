import { expect, it } from 'vitest';
import { signedTwoDecimals, truncatedDuration } from './goFormat';

it.each([
  [0.125, '+0.12'],
  [0.375, '+0.38'],
  [-2.625, '-2.62'],
  [0.005, '+0.01'],
  [1.005, '+1.00'],
  [-0.001, '-0.00'],
  [1e21, '+1000000000000000000000.00'],
])('prints %d as Go does', (value, text) => expect(signedTwoDecimals(value)).toBe(text));

it.each([
  [47 * 60, '1d'],
  [119, '1h'],
  [-180, '-180m'],
  [-0.5, '0m'],
])('truncates %d minutes', (minutes, text) => expect(truncatedDuration(minutes * 60_000)).toBe(text));
