import type { Child } from 'hono/jsx';
import type { Result } from '../../model/result.ts';
import type { Summary } from '../../model/summary.ts';
import { formatCount, formatDuration, plural } from '../../render/format.ts';
import type { Html } from '../html.ts';
import { Layout } from '../layout.tsx';
import { linkTo, type Site } from '../links.ts';
import { LabelChips } from '../parts/badges.tsx';
import { Callout, Empty, Omissions, Section } from '../parts/blocks.tsx';
import { LatencyCharts } from '../parts/latency-chart.tsx';
import { Table } from '../parts/table.tsx';
import { capitalized, fileNameOf, minuteOf, THRESHOLD_NOTE } from '../wording.ts';
import { type Cases, casesOf } from './cases.ts';
import { Chains } from './chain.tsx';
import { byTrouble, CHANGE_COLUMNS, FILE_COLUMNS, NOISE_COLUMNS, PATTERN_COLUMNS } from './columns.tsx';
import { IncidentList } from './incidents.tsx';
import { lanesOf } from './lanes.ts';
import { operationBlocksOf } from './operations.tsx';
import { TimelineChart } from './timeline.tsx';
import { Problems, VerdictCard } from './verdict.tsx';

interface Part {
  id: string;
  title: string;
  count?: number;
  note?: string;
  content: Child;
}

/** The page's sections in order. One with nothing to show is left out. */
function partsOf({ summary, incidents }: Result, { all, chains }: Cases, site?: Site): Part[] {
  const { files, patterns, latencies, timeline, records } = summary;
  const { suppressed, comparison } = incidents;
  const layout = lanesOf(timeline, all);
  const operations = operationBlocksOf(summary.operations);
  const parts: (Part | false | undefined)[] = [
    chains.length > 0 && {
      id: 'cause',
      title: 'Cause and effect',
      note: chains.length > 1 ? `${chains.length} separate chains.` : undefined,
      content: <Chains chains={chains} />,
    },
    layout && {
      id: 'timeline',
      title: 'Timeline',
      note: `Incidents over log volume. A bar is ${formatDuration(timeline.bucketMs)}, on its lane’s own square-root scale.`,
      content: <TimelineChart layout={layout} />,
    },
    records > 0 && {
      id: 'incidents',
      title: 'Incidents',
      count: all.length,
      content: all.length ? (
        <IncidentList cases={all} site={site} />
      ) : (
        <Empty>
          No incident in {plural(records, 'record')}.
          {suppressed.length > 0 && (
            <>
              {' '}
              Some look alarming, but are <a href="#noise">known to be harmless</a>.
            </>
          )}
        </Empty>
      ),
    },
    comparison &&
      comparison.patterns.length > 0 && {
        id: 'changes',
        title: 'Unusual patterns',
        count: comparison.patterns.length,
        note: `Warnings and errors that are new, or far more frequent than in ${plural(comparison.runs, 'good run')}.`,
        content: <Table name="unusual patterns" rows={comparison.patterns} columns={CHANGE_COLUMNS} />,
      },
    latencies.length > 0 && {
      id: 'latency',
      title: 'Latency',
      note: THRESHOLD_NOTE,
      content: <LatencyCharts latencies={latencies} />,
    },
    operations.length > 0 && { id: 'operations', title: 'Operations', content: operations },
    files.length > 0 && {
      id: 'files',
      title: 'Files',
      count: files.length,
      content: <Table name="files" rows={files.toSorted(byTrouble)} columns={FILE_COLUMNS} />,
    },
    patterns.length > 0 && {
      id: 'patterns',
      title: 'Patterns',
      count: patterns.length,
      note: 'Each kind of message, with its variables masked.',
      content: <Table name="patterns" rows={patterns} columns={PATTERN_COLUMNS} />,
    },
    suppressed.length > 0 && {
      id: 'noise',
      title: 'Suppressed noise',
      count: suppressed.length,
      note: 'Messages that look alarming and were not counted as incidents.',
      content: <Table name="suppressed noise" rows={suppressed} columns={NOISE_COLUMNS} />,
    },
  ];
  return parts.filter((part) => typeof part === 'object');
}

function Origin({ summary: { id, project, source, labels }, site }: { summary: Summary; site?: Site }): Html {
  const documents = site && `${site.base}/v1/archives/${encodeURIComponent(id)}`;
  return (
    <div class="row spread">
      <div class="row">
        {site && <a href={linkTo(site, '/archives')}>{project}</a>}
        {site && <span class="muted">/</span>}
        <strong class="name">{fileNameOf(source.key)}</strong>
        {site && <span class="small">uploaded {minuteOf(source.uploadedAt)}</span>}
        <LabelChips labels={labels} />
      </div>
      {documents && (
        <div class="row small">
          <a href={documents}>summary.json</a>
          <a href={`${documents}/incidents`}>incidents.json</a>
        </div>
      )}
    </div>
  );
}

export function ArchivePage({ result, site }: { result: Result; site?: Site }): Html {
  const { summary, incidents } = result;
  const cases = casesOf(incidents);
  const parts = partsOf(result, cases, site);
  return (
    <Layout
      title={`${capitalized(incidents.verdict.health)}: ${fileNameOf(summary.source.key)}`}
      site={site}
      tab="Archives"
      footer={`Archive ${summary.id}, analyzed by Inquest ${summary.analyzer.version} with rules ${summary.analyzer.rulesHash}.`}
    >
      <div class="stack">
        <Origin summary={summary} site={site} />
        <VerdictCard result={result} rootCause={cases.all.find((item) => item.isRootCause)} />
        <Problems summary={summary} />
        {incidents.notices.length > 0 && (
          <Callout tone="warn" title="About this analysis">
            {incidents.notices.map((notice) => (
              <p>{notice}</p>
            ))}
          </Callout>
        )}
      </div>
      {parts.length > 2 && (
        <nav class="jump" aria-label="On this page">
          {parts.map(({ id, title, count }) => (
            <a href={`#${id}`}>
              {title}
              {count !== undefined && <span>{formatCount(count)}</span>}
            </a>
          ))}
        </nav>
      )}
      {parts.map(({ id, title, note, content }) => (
        <Section id={id} title={title} note={note}>
          {content}
        </Section>
      ))}
      <Omissions omitted={[...summary.omitted, ...incidents.omitted]} />
    </Layout>
  );
}
