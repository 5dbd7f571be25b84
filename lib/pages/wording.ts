import { formatDuration } from '../render/format.ts';

export const NO_VALUE = '–';

export function capitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export function clockOf(time: string): string {
  return time.slice(11, 19);
}

export function minuteOf(time: string | null): string {
  return time ? `${time.slice(0, 10)} ${time.slice(11, 16)}` : NO_VALUE;
}

export function secondOf(time: string | null): string {
  return time ? `${time.slice(0, 10)} ${clockOf(time)}` : NO_VALUE;
}

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

/** A date or a time as `25 Dec`. */
export function shortDayOf(time: string): string {
  return `${Number(time.slice(8, 10))} ${MONTHS[Number(time.slice(5, 7)) - 1]}`;
}

export function agoOf(time: string, now: Date): string {
  const minutes = Math.floor((now.getTime() - Date.parse(time)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 120) return `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} days ago`;
}

export function lengthOf({ start, end }: { start: string | null; end: string | null }): string | undefined {
  const ms = start && end ? Date.parse(end) - Date.parse(start) : 0;
  return ms >= 1000 ? formatDuration(ms) : undefined;
}

export function percentOf(share: number | null): string {
  return share === null ? NO_VALUE : `${Math.round(share * 100)}%`;
}

export function fileNameOf(key: string): string {
  return key.split('/').findLast(Boolean) ?? key;
}

/** What an incident is about. A subject that names its component stands alone. */
export function aboutOf({ component, subject }: { component: string; subject: string }): string {
  return subject.includes(component) ? subject : dotted(component, subject);
}

export function dotted(...parts: (string | false | undefined | null)[]): string {
  return parts.filter(Boolean).join(' · ');
}
