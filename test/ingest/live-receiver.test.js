import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { apiAt } from '../support/api.js';
import { scratchFolder, startCommand, startServer } from '../support/contrail.js';
import { until } from '../support/until.js';
import { line } from '../transform/example-lines.js';
import { freePort, receiverPort } from './receiver-port.js';

const DECODER = 'dump1090-mutability';
const testWithDecoder = spawnSync(DECODER, ['--help']).error ? test.skip : test;
/** An odd and an even position of 40621D at 38,000 ft: the worked example in Junzi Sun's "The 1090 Megahertz Riddle". */
const FRAMES = '*8D40621D58C386435CC412692AD6;\n*8D40621D58C382D690C8AC2863A7;\n';

/** Makes the process fail if it loads a native addon, which DuckDB is. */
function withoutAddons() {
  const path = join(scratchFolder(), 'no-addons.cjs');
  writeFileSync(path, 'process.dlopen = () => process.exit(70);');
  return { NODE_OPTIONS: `--require ${JSON.stringify(path)}` };
}

let server, receiver;
beforeAll(async () => {
  receiver = await receiverPort();
  server = await startServer(['--from', `127.0.0.1:${receiver.port}`, '--receiver', 'direct', '--location', '53,-6']);
});
afterAll(() => Promise.all([server.stop(), receiver.close()]));

async function liveState(address) {
  const { airspace } = await apiAt(server.url).query(
    `query ($address: ID!) { airspace(filter: { addresses: [$address] }) { states {
      latitude longitude altitudeFt provenance { receptions { time recordedAt timeSource rangeKm receiver { id } } }
    } } }`,
    { address },
  );
  return airspace.states.find((state) => state.latitude !== null);
}

test('serve --from puts a receiver’s aircraft in the live sky', async () => {
  (await receiver.connection()).write(`${line({ wallMs: Date.now(), latitude: 54, longitude: -6 })}\r\n`);
  const state = await until(() => liveState('4CA2D6'));
  expect(state.provenance.receptions).toMatchObject([{ rangeKm: 111.195, receiver: { id: 'direct' } }]);
});

testWithDecoder(
  `${DECODER}, on Nepal's time, feeds the live sky through contrail feed, which loads no DuckDB`,
  async () => {
    const [rawPort, sbsPort] = [await freePort(), await freePort()];
    const ports = { ri: rawPort, sbs: sbsPort, ro: 0, bi: 0, bo: 0 };
    const flags = Object.entries(ports).flatMap(([name, port]) => [`--net-${name}-port`, String(port)]);
    const decoder = spawn(DECODER, ['--net-only', '--quiet', '--net-bind-address', '127.0.0.1', ...flags], {
      env: { ...process.env, TZ: 'NPT-5:45' },
      stdio: 'ignore',
    });
    const feed = startCommand(
      ['feed', `--from=127.0.0.1:${sbsPort}`, '--receiver=pi', `--server=${server.url}`, `--data=${scratchFolder()}`],
      { env: withoutAddons() },
    );
    let antenna;
    try {
      await until(() => feed.stderr.includes('Connected to the receiver') || feed.child.exitCode !== null);
      expect(feed.child.exitCode).toBeNull();
      antenna = connect(rawPort, '127.0.0.1').on('error', () => {});
      const state = await until(() => (antenna.write(FRAMES), liveState('40621D')));

      expect([state.latitude, state.longitude, state.altitudeFt]).toEqual([
        expect.closeTo(52.26, 1),
        expect.closeTo(3.93, 1),
        38000,
      ]);
      const [reception] = state.provenance.receptions;
      expect(reception).toMatchObject({ timeSource: 'INFERRED_ZONE', receiver: { id: 'pi' } });
      expect(Math.abs(Date.parse(reception.time) - Date.parse(reception.recordedAt))).toBeLessThan(60_000);
      expect(await feed.stop()).toBe(0);
    } finally {
      antenna?.destroy();
      await Promise.all([feed.stop('SIGKILL'), decoder.kill('SIGKILL') && once(decoder, 'close')]);
    }
  },
);
