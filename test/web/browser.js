import { spawnSync } from 'node:child_process';
import { chromium } from 'playwright-core';

const executablePath =
  process.env.TEST_CHROMIUM ?? spawnSync('which', ['chromium'], { encoding: 'utf8' }).stdout?.trim();

export const describeWithChromium = executablePath ? describe : describe.skip;

export function launchBrowser() {
  // Machines with no GPU draw WebGL in software.
  return chromium.launch({ executablePath, args: ['--enable-unsafe-swiftshader', '--disable-quic'] });
}

/** `page.mishaps` collects uncaught errors, breaches of the page's policy, and requests to anywhere else. */
export async function openPage(browser, url, viewport = { width: 1100, height: 700 }) {
  const page = await browser.newPage({ viewport, reducedMotion: 'reduce' });
  const mishaps = [];
  page.setDefaultTimeout(100_000);
  page.on('pageerror', (error) => mishaps.push(error.message));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && mishaps.push(message.text()));
  page.on('request', (request) => {
    const { protocol, origin } = new URL(request.url());
    if (protocol.startsWith('http') && origin !== new URL(url).origin) mishaps.push(request.url());
  });
  await page.goto(url);
  return Object.assign(page, { mishaps });
}
