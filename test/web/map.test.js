import { post } from '../live/lines.js';
import { OPERATOR_TOKEN, startServer } from '../support/contrail.js';
import { line } from '../support/sbs-lines.js';
import { until } from '../support/until.js';
import { describeWithChromium, launchBrowser, openPage } from './browser.js';

const RECEIVER = '<img src=x onerror=alert(1)>';

describeWithChromium('in Chromium', () => {
  let browser;
  let server;
  let flying;
  let step = 0;

  /** One aircraft, climbing to the north. It sends through the server's restart, as a receiver would. */
  function fly() {
    const values = { altitudeFt: 20_000 + 25 * step, latitude: 50 + step / 2000, longitude: 4 };
    step++;
    return fetch(`${server.url}/ingest`, {
      method: 'POST',
      headers: { authorization: `Bearer ${OPERATOR_TOKEN}`, 'content-type': 'text/plain', ClientID: RECEIVER },
      body: [line('AE0001', Date.now(), { callsign: 'WEB1' }), line('AE0001', Date.now(), values)].join('\n'),
    }).catch(() => {});
  }

  beforeAll(async () => {
    [browser, server] = await Promise.all([launchBrowser(), startServer()]);
    await fly();
    flying = setInterval(fly, 1000);
  });
  afterAll(async () => {
    clearInterval(flying);
    await Promise.all([browser?.close(), server?.stop()]);
  });

  async function watchItClimb(page) {
    const row = page.getByRole('button', { name: /WEB1/ });
    const before = await row.innerText();
    await until(async () => (await row.innerText()) !== before, 'the aircraft to climb');
  }

  test('an aircraft moves, a click on it leads down to a raw line, and the map outlasts a restart', async () => {
    const page = await openPage(browser, `${server.url}/#token=${OPERATOR_TOKEN}`);
    await watchItClimb(page);
    expect(page.url()).not.toContain(OPERATOR_TOKEN);

    // The map opens centred on the only aircraft.
    const title = page.getByRole('heading', { name: 'WEB1 AE0001' });
    await until(
      () =>
        page
          .locator('canvas')
          .click()
          .then(() => title.isVisible()),
      'a click to hit the aircraft',
    );
    // One click too many picks a position on the trail, which changes the slider's label.
    const positions = page.getByRole('slider', { name: /Pick one of|The position at/ });
    await until(async () => Number(await positions.getAttribute('max')) > 1, 'a third position');
    for (const key of ['Home', 'End']) await positions.press(key);
    const reception = page.getByRole('article').first();
    await reception.filter({ hasNotText: ',20000,' }).waitFor();

    // The render that labels the first position must not show the lines of the last.
    const nextRender = await positions.evaluateHandle((slider) => {
      const { promise, resolve } = Promise.withResolvers();
      const label = slider.closest('label');
      const countLines = () => resolve(label.parentElement.querySelectorAll('article').length);
      new MutationObserver(countLines).observe(label, { characterData: true, childList: true, subtree: true });
      return { lineCount: promise };
    });
    await positions.press('Home');
    expect(await nextRender.evaluate(({ lineCount }) => lineCount)).toBe(0);
    expect(await reception.locator('code').innerText()).toMatch(/^MSG,3,1,1,AE0001,.*,20000,,,50.00000,4.00000,/);
    expect(await reception.locator('header b').innerText()).toBe(RECEIVER);
    await reception.getByRole('button', { name: 'Verify' }).press('Enter');
    await reception.getByText('Matches').waitFor();
    await page.getByRole('button', { name: 'Close' }).press('Escape');

    await server.stop();
    await page.getByText('Disconnected').waitFor();
    server = await startServer(['--port', new URL(server.url).port, '--data', server.data]);
    await page.getByText('Disconnected').waitFor({ state: 'hidden' });
    await watchItClimb(page);

    await page.getByRole('button', { name: 'Pipeline' }).click();
    await page.getByText('Balanced', { exact: true }).waitFor();
    await page.getByRole('button', { name: 'Receivers' }).click();
    await page.getByRole('button', { name: `Range of ${RECEIVER}` }).waitFor();
    expect(page.mishaps).toEqual([]);
    await page.close();
  });

  test('a viewer on a phone can search and replay, and is told what receivers need', async () => {
    await until(() => step > 15, 'enough history to replay');
    const page = await openPage(browser, server.url, { width: 360, height: 700 });
    await page.getByRole('searchbox').fill('nobody');
    await page.getByText('0 aircraft found').waitFor();
    await page.getByRole('searchbox').fill('ae0001');
    await page.getByText('1 aircraft found').waitFor();
    await page.getByRole('searchbox').clear();

    // Five seconds after its first line, the aircraft had hardly begun to climb.
    for (const key of ['Home', 'ArrowRight']) await page.getByRole('slider', { name: 'Time' }).press(key);
    await page.getByRole('button', { name: /20,[01]\d\d ft/ }).waitFor();
    await page.getByRole('button', { name: 'Replay' }).click();
    // Any altitude from 20,200 ft up, since a slow machine can miss every frame but the last.
    await page.getByRole('button', { name: /(20,[2-9]|(2[1-9]|[3-9]\d),\d)\d\d ft/ }).waitFor();

    await page.getByRole('button', { name: 'Receivers' }).click();
    expect(await page.getByRole('alert').innerText()).toMatch(/No access.*auditor/is);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    expect(page.mishaps).toEqual([]);
    await page.close();
  });

  test('a stranger can sign in at leisure, sees an empty store, and is taken to its first aircraft', async () => {
    const closed = await startServer(['--anonymous', 'none']);
    try {
      const page = await openPage(browser, `${closed.url}/#token=wrong`);
      await page.getByText('The token is not one that this server accepts').waitFor();
      await page.getByRole('button', { name: 'Sign out' }).click();
      await page.getByText('dataRange needs the viewer role').waitFor();

      // The page asks again meanwhile, which must not clear the form.
      await page.getByLabel('Token').fill(OPERATOR_TOKEN);
      await page.waitForResponse((response) => response.request().postData()?.includes('"Overview"'));
      expect(await page.getByLabel('Token').inputValue()).toBe(OPERATOR_TOKEN);
      await page.getByRole('button', { name: 'Sign in' }).click();
      await page.getByText('0 aircraft in view').waitFor();
      await page.getByText('connect a receiver').waitFor();

      // New Zealand is outside the view that the map opens on.
      await post(closed, [line('C80001', Date.now(), { callsign: 'ANZ1', latitude: -41, longitude: 175 })]);
      await page.getByRole('button', { name: /ANZ1/ }).waitFor();
      expect(page.mishaps).toEqual([]);
      await page.close();
    } finally {
      await closed.stop();
    }
  });

  test('GraphiQL opens offline, and its subscription shows the aircraft moving', async () => {
    const page = await openPage(browser, `${server.url}/graphql`);
    await page.getByRole('button', { name: 'Overhead' }).click();
    await page.getByRole('banner').getByText('Overhead').waitFor();
    await page.getByRole('button', { name: /^Run/ }).click();
    const seen = new Set();
    await until(async () => {
      const result = await page.getByLabel('Result Window').innerText();
      const latitude = /"latitude":\s(\S+)/.exec(result)?.[1];
      return latitude && seen.add(latitude).size > 1;
    }, 'two positions');
    expect(page.mishaps).toEqual([]);
    await page.close();
  });
});
