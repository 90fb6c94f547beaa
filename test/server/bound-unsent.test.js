import { IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import { SendBudget } from '../../src/server/admission/send-budget.js';
import { boundUnsent } from '../../src/server/http/bound-unsent.js';
import { until } from '../support/until.js';

const MIB = 1024 * 1024;

test('answers that are never read count by the memory that they hold, until their connection closes', async () => {
  const socket = new Socket();
  const budget = new SendBudget();
  const heldMib = (text) =>
    boundUnsent(new ServerResponse(new IncomingMessage(socket)), text, budget, { role: 'OPERATOR' }).buffer.byteLength /
    MIB;
  const medium = 'x'.repeat(3 * MIB);

  // Room for three bytes a character is given only until half of the bound of 256 MiB is held.
  const held = Array.from({ length: 17 }, () => Math.floor(heldMib(medium)));
  expect(held).toEqual([...Array(15).fill(9), 3, 3]);
  expect(() => heldMib('\u20ac'.repeat(41 * MIB))).toThrow('busy sending other large answers');
  expect(heldMib('{}')).toBeLessThan(1);

  socket.destroy();
  await until(() => heldMib(medium) > 9);
});
