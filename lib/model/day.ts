import * as z from 'zod';

export const DAY_MS = 86_400_000;

/** A UTC day, as YYYY-MM-DD. Days sort as text. */
export const daySchema = z.iso.date();

export function dayOf(time: number | string | Date): string {
  return new Date(time).toISOString().slice(0, 10);
}

export function addDays(day: string, days: number): string {
  return dayOf(Date.parse(day) + days * DAY_MS);
}

/** Counts both ends. */
export function dayCount(from: string, to: string): number {
  return (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;
}

export function daysBetween(from: string, to: string): string[] {
  return Array.from({ length: Math.max(0, dayCount(from, to)) }, (_, n) => addDays(from, n));
}
