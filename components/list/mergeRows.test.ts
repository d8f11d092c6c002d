import { expect, it } from 'vitest';
import { mergeRows } from './mergeRows';

const page = (ids, nextCursor) => ({ items: [...ids].map((id) => ({ id })), nextCursor, behind: false });

it('keeps older rows, and their cursor, while someone reads', () => {
  expect(mergeRows(page('cdef', 'f'), page('abc', 'c'), true)).toEqual(page('abcdef', 'f'));
});

it('drops older rows when nobody reads, so that an open tab does not grow for ever', () => {
  expect(mergeRows(page('cdef', 'f'), page('abc', 'c'), false)).toEqual(page('abc', 'c'));
});

it('never joins across a gap', () => {
  expect(mergeRows(page('xyz', null), page('abc', 'c'), true)).toEqual({ ...page('xyz', null), behind: true });
});
