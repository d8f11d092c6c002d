import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { withPage } from './browser';
import { asList, resources, save } from './data';
import { atMost, median, type Figure } from './measure';

interface PageTimes {
  verdict: number;
  charts: number;
  scrollFrame: number;
  hoverFrame: number;
}

const ROUNDS = 5;

/** The mean time of a frame while the matrix is scrolled, or the pointer moves over the chart. */
function timeFrames(page: Page, action: 'scroll' | 'hover'): Promise<number> {
  return page.evaluate(async (kind) => {
    const FRAMES = 60;
    const target = document.querySelector(kind === 'scroll' ? '[aria-label="Score table"]' : '.recharts-wrapper')!;
    target.scrollIntoView();
    await new Promise((resolve) => setTimeout(resolve, 1500));
    const { left, top } = target.getBoundingClientRect();
    const start = performance.now();
    for (let frame = 0; frame < FRAMES; frame++) {
      if (kind === 'scroll') target.scrollTop += 40;
      else
        target.dispatchEvent(
          new MouseEvent('mousemove', { bubbles: true, clientX: left + 200, clientY: top + 40 + frame * 6 }),
        );
      await new Promise(requestAnimationFrame);
    }
    return (performance.now() - start) / FRAMES;
  }, action);
}

async function visit(page: Page, url: string): Promise<PageTimes> {
  await page.goto('about:blank');
  await page.goto(url);
  await page.waitForSelector('.recharts-line');
  // The verdict is in the HTML, so it is part of the first paint.
  const loaded = await page.evaluate(() => ({
    verdict: performance.getEntriesByName('first-contentful-paint')[0].startTime,
    charts: performance.now(),
  }));
  return { ...loaded, hoverFrame: await timeFrames(page, 'hover'), scrollFrame: await timeFrames(page, 'scroll') };
}

export async function decisionPage(folder: string): Promise<Figure[]> {
  const both = [...resources(1, 200, 12), ...resources(1, 5000, 30)];
  return withPage(folder, await save(join(folder, 'two.json'), asList(both)), async (page, { url }) => {
    const visits: PageTimes[][] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      for (const [size, { metadata }] of both.entries())
        visits[size].push(await visit(page, `${url}/go/${(metadata as { name: string }).name}`));
    }
    const compare = (work: string, part: keyof PageTimes): Figure => {
      const [small, large] = visits.map((times) => median(times.map((each) => each[part])));
      return atMost(`${work}, 5000×30`, large, small, 'at 200×12', 2);
    };
    return [
      compare('Verdict on screen', 'verdict'),
      compare('Charts on screen', 'charts'),
      compare('A frame while hovering over the chart', 'hoverFrame'),
      compare('A frame while scrolling the matrix', 'scrollFrame'),
    ];
  });
}
