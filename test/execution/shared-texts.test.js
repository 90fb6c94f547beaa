import { skyEvent } from '../../src/live/sky-event.js';
import { makeState } from '../../src/model/fusion/make-report.js';
import { Shelf } from '../../src/server/execution/shared-texts.js';

test("a state has a text for each selection set, and an event's copy of it has none", () => {
  const state = makeState({ address: '4CA2D6', atMs: null, lastSeenMs: 0, receiverIds: [] }, undefined, {});
  const texts = Array.from({ length: 20 }, (_, index) => `${index}`.repeat(100));
  const shelves = texts.map(() => new Shelf());
  shelves.forEach((shelf, index) => shelf.set(state, texts[index]));
  expect([...shelves, new Shelf()].map((shelf) => shelf.get(state))).toEqual([...texts, undefined]);
  expect(shelves.filter((shelf) => shelf.get(skyEvent('LOST', state).state))).toEqual([]);
  // The others go with their shelves.
  expect(texts.filter((text) => JSON.stringify(state).includes(text))).toEqual(texts.slice(0, 8));
});
