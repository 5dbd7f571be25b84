import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export function launchChromium(): Promise<Browser> {
  const { CHROMIUM_BIN, PATH = '' } = process.env;
  const onPath = NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  const executablePath = (CHROMIUM_BIN ? [CHROMIUM_BIN] : onPath).find((path) => existsSync(path));
  if (!executablePath) {
    throw new Error(
      CHROMIUM_BIN
        ? `CHROMIUM_BIN names ${CHROMIUM_BIN}, which does not exist.`
        : 'These tests need Chromium. Put chromium on PATH (on Debian: apt-get install chromium), or set CHROMIUM_BIN.',
    );
  }
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ];
  return chromium.launch({ executablePath, args });
}

/** The test fails if the page throws, breaks its content security policy or asks another machine for anything. */
export async function openPage(browser: Browser, options: BrowserContextOptions = {}): Promise<Page> {
  const page = await browser.newPage(options);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'console',
    (message) => /Content.Security.Policy|attribute/i.test(message.text()) && faults.push(message.text()),
  );
  page.on(
    'request',
    (request) => /^(file:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
  );
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  return page;
}
