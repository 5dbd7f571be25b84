import type { Result } from '../model/result.ts';
import { ArchivePage } from '../pages/archive/archive-page.tsx';
import { documentOf } from '../pages/html.ts';

/** The archive page as one file that loads nothing else. */
export function renderHtml(result: Result): string {
  return documentOf(ArchivePage({ result }));
}
