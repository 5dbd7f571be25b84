import type { Child } from 'hono/jsx';
import type { ArchiveItem, IncidentIdentity } from '../../model/archive-item.ts';
import type { Report } from '../../model/report.ts';
import { formatCount, plural } from '../../render/format.ts';
import type { Html } from '../html.ts';
import { archiveLink, fingerprintLink, linkTo, type Site } from '../links.ts';
import { Badge, LabelChips } from '../parts/badges.tsx';
import { Empty, Facts, Section } from '../parts/blocks.tsx';
import { percent } from '../parts/plot.tsx';
import { countColumn, Table } from '../parts/table.tsx';
import { capitalized, dotted, fileNameOf, minuteOf } from '../wording.ts';
import { HEALTHS } from './day-chart.tsx';

const MAX_ROWS = 5;

interface ReportProps {
  report: Report;
  site: Site;
}

export function IncidentName({
  incident,
  site,
  children,
}: {
  incident: IncidentIdentity;
  site: Site;
  children?: Child;
}): Html {
  const { fingerprint, title, component, subject } = incident;
  return (
    <div>
      <a href={fingerprintLink(site, fingerprint)}>{title}</a>
      <div class="row small">
        {children}
        {dotted(component, subject !== component && subject)}
      </div>
    </div>
  );
}

export function Totals({ report: { archives, records, health, from, to }, site }: ReportProps): Html {
  const byHealth = HEALTHS.map((name) => [
    capitalized(name),
    health[name] ? (
      <a class={`toned ${name}`} href={linkTo(site, '/archives', { from, to, health: name })}>
        {formatCount(health[name])}
      </a>
    ) : (
      <span class="muted">0</span>
    ),
  ]);
  return (
    <Facts
      large
      facts={{ Archives: formatCount(archives), ...Object.fromEntries(byHealth), Records: formatCount(records) }}
    />
  );
}

function RootCauses({ report: { rootCauses, health }, site }: ReportProps): Html {
  if (!rootCauses.length) return <Empty>No archive has a root cause.</Empty>;
  const troubled = Math.max(1, health.failed + health.degraded);
  return (
    <ol class="card list">
      {rootCauses.slice(0, MAX_ROWS + 1).map((cause) => (
        <li class="ranked">
          <IncidentName incident={cause} site={site}>
            <Badge state={cause.severity} quiet />
            <Badge state={cause.trend} quiet />
          </IncidentName>
          <div class="numeric">
            {plural(cause.archives, 'archive')}
            <svg class={`meter ${cause.severity}`} aria-hidden="true">
              <rect width={percent(Math.min(1, cause.archives / troubled))} height="5" rx="2.5" />
            </svg>
          </div>
        </li>
      ))}
    </ol>
  );
}

function News({ report: { incidents, newPatterns }, site }: ReportProps): Html {
  const news = [
    ...incidents
      .filter(({ trend }) => trend === 'new')
      .map((incident) => (
        <li class="ranked">
          <IncidentName incident={incident} site={site}>
            <Badge state={incident.severity} quiet />
          </IncidentName>
          <span class="small">since {minuteOf(incident.firstSeen)}</span>
        </li>
      )),
    ...newPatterns.map(({ template, component, archiveId, count }) => (
      <li>
        <a class="mono clamped" href={archiveLink(site, archiveId)}>
          {template}
        </a>
        <p class="small">{dotted('Error pattern', component, plural(count, 'record'))}</p>
      </li>
    )),
  ];
  if (!news.length) return <Empty>No new incident and no new error pattern.</Empty>;
  return (
    <ul class="card list">
      {news.slice(0, MAX_ROWS)}
      {news.length > MAX_ROWS && <li class="small">{news.length - MAX_ROWS} more in the full report.</li>}
    </ul>
  );
}

/** What broke most, beside what was not there before. */
export function Findings({ report, site, note, link }: ReportProps & { note?: string; link?: Child }): Html {
  return (
    <div class="columns">
      <Section title="Top root causes" note={note}>
        <RootCauses report={report} site={site} />
      </Section>
      <Section title="What is new" note={note} link={link}>
        <News report={report} site={site} />
      </Section>
    </div>
  );
}

export function ArchiveTable({ archives, site }: { archives: readonly ArchiveItem[]; site: Site }): Html {
  return (
    <Table
      name="archives"
      rows={archives}
      pageSize={50}
      columns={[
        {
          heading: 'Health',
          cell: ({ health }) => <Badge state={health} />,
          sort: ({ health }) => HEALTHS.indexOf(health),
        },
        {
          heading: 'Archive',
          kind: 'main',
          cell: ({ id, key, status, problem, headline, labels, uploadedAt }) => (
            <>
              <div class="row">
                <a href={archiveLink(site, id)}>
                  <strong>{fileNameOf(key)}</strong>
                </a>
                {status !== 'complete' && <Badge state={status} text={`Analysis ${status}`} quiet />}
                <LabelChips labels={labels} />
              </div>
              <p class="muted">{headline}</p>
              {problem && !headline.includes(problem.message) && <p class="small">{problem.message}</p>}
              <p class="small narrow-only">{minuteOf(uploadedAt)}</p>
            </>
          ),
        },
        { heading: 'Project', minor: true, cell: ({ project }) => project },
        countColumn<ArchiveItem>(
          'Incidents',
          ({ severities }) => Object.values(severities).reduce((sum, count) => sum + count, 0),
          true,
        ),
        { heading: 'Uploaded', minor: true, cell: ({ uploadedAt }) => minuteOf(uploadedAt) },
      ]}
    />
  );
}
