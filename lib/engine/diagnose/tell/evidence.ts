import type { Redactor } from '../../../base/redact/redactor.ts';
import { alreadyRedacted } from '../../../base/redact/unredacted.ts';
import type { Evidence } from '../../../model/incidents.ts';
import { type Citation, locate } from '../../cluster/cite.ts';
import { eventsAround } from '../../cluster/event-neighbours.ts';
import type { ClusterEvent } from '../../cluster/objects.ts';
import { type Candidate, compareTimes, type QuoteInRole } from '../candidate/candidate.ts';
import { evidenceOf } from './quote-evidence.ts';

const MOST_EVIDENCE = 6;
const MOST_CITATIONS = 3;
const NEIGHBOURS = 3;

/** First, worst and last; then how it ended; then one line from each other reporter, as far as there is room. */
function quotesOf({ episodes, quotes, worstMs, outcome }: Candidate): QuoteInRole[] {
  const [first] = episodes;
  if (!first) return quotes;
  const last = episodes.reduce((latest, logged) => (logged.episode.end >= latest.episode.end ? logged : latest));
  const worst = episodes.find(({ episode }) => episode.worstMs === worstMs) ?? first;
  const others = episodes.filter(
    (logged) => episodes.find(({ log }) => log.component === logged.log.component) === logged,
  );
  return [
    { quote: first.episode.first, log: first.log, role: 'first' as const },
    ...quotes.filter(({ role }) => role === 'exit'),
    { quote: worst.episode.worst, log: worst.log, role: 'worst' as const },
    {
      quote: last.episode.last ?? last.episode.first,
      log: last.log,
      role: outcome === 'fatal' ? ('exit' as const) : ('last' as const),
    },
    ...quotes,
    ...others.map(({ episode, log }) => ({ quote: episode.first, log, role: 'supporting' as const })),
    { quote: worst.episode.support, log: worst.log, role: 'supporting' as const },
  ].filter((entry): entry is QuoteInRole => entry.quote !== undefined);
}

/** The object is redacted whole, since a value may stand on another line than the name that shows it to be secret. */
function citedEvidence(citation: Citation, events: readonly ClusterEvent[], redact: Redactor): Evidence | undefined {
  const cited = locate(citation);
  if (!cited?.source.text) return undefined;
  const { source, index } = cited;
  const raw = source.text.split('\n');
  const lines = redact(source.text)
    .split('\n')
    .map((text, n) => ({ line: source.line + n, text: alreadyRedacted(text.trimEnd()) }));
  const at = lines.length === raw.length ? index : 0;
  const quote = {
    line: source.line + at,
    // Of the object, which is the record here.
    offset: source.offset,
    time: citation.time,
    text: lines[at]?.text ?? alreadyRedacted(''),
  };
  const near = eventsAround(events, source, redact) ?? {
    before: lines.slice(Math.max(0, at - NEIGHBOURS), at),
    after: lines.slice(at + 1, at + 1 + NEIGHBOURS),
  };
  return evidenceOf(quote, source.path, 'state', near);
}

/** What the objects show, and then what the logs said. */
export function evidenceFor(candidate: Candidate, events: readonly ClusterEvent[], redact: Redactor): Evidence[] {
  const citations = candidate.faults
    .slice(0, MOST_CITATIONS)
    .flatMap((fault, n) => (n === 0 || !fault.pod ? fault.citations : []));
  const shown = citations.slice(0, MOST_CITATIONS).flatMap((citation) => citedEvidence(citation, events, redact) ?? []);
  const quotes = quotesOf(candidate);
  const logged = quotes
    .filter(
      (entry) => quotes.find(({ log, quote }) => log === entry.log && quote.offset === entry.quote.offset) === entry,
    )
    .filter(({ log, quote }) => !shown.some(({ path, line }) => path === log.path && line === quote.line))
    .slice(0, MOST_EVIDENCE - shown.length)
    .sort(
      (a, b) => Number(b.role === 'first') - Number(a.role === 'first') || compareTimes(a.quote.time, b.quote.time),
    );
  const distinct = shown.filter(
    (entry) => shown.find(({ path, line }) => path === entry.path && line === entry.line) === entry,
  );
  const quoted = logged.map(({ quote, log: { path, isEvents }, role }) => {
    const near = isEvents ? eventsAround(events, { path, line: quote.line, offset: quote.offset }, redact) : quote.near;
    return evidenceOf(quote, path, role, near);
  });
  return [...distinct, ...quoted];
}
