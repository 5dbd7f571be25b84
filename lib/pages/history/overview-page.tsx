import { DAY_MS } from '../../model/day.ts';
import type { Overview } from '../../model/history.ts';
import type { Html } from '../html.ts';
import { Layout } from '../layout.tsx';
import { linkTo, type Site } from '../links.ts';
import { Badge } from '../parts/badges.tsx';
import { Section } from '../parts/blocks.tsx';
import { agoOf, dotted } from '../wording.ts';
import { HealthChart } from './day-chart.tsx';
import { ArchiveTable, Findings, Totals } from './findings.tsx';
import { DropZone, type UploadHelp, Welcome } from './upload-help.tsx';

const NIGHTLY_OVERDUE_MS = 1.5 * DAY_MS;

interface OverviewProps {
  overview: Overview;
  site: Site;
  now: Date;
  help?: UploadHelp;
}

function Projects({ projects, site }: { projects: string[]; site: Site }): Html {
  return (
    <nav class="row projects" aria-label="Projects">
      {[undefined, ...projects].map((project) => (
        <a
          class="button"
          href={linkTo(site, '/', { project })}
          aria-current={project === site.project ? 'true' : undefined}
        >
          {project ?? 'All projects'}
        </a>
      ))}
    </nav>
  );
}

function Freshness({ overview: { lastUploadAt, lastNightlyAt }, now }: OverviewProps): Html {
  const overdue = lastNightlyAt !== null && now.getTime() - Date.parse(lastNightlyAt) > NIGHTLY_OVERDUE_MS;
  return (
    <p class="row small">
      {overdue && <Badge state="warn" text="The nightly run is overdue" />}
      {dotted(
        lastUploadAt && `Last upload ${agoOf(lastUploadAt, now)}`,
        lastNightlyAt ? `Last nightly run ${agoOf(lastNightlyAt, now)}` : 'No nightly run yet',
      )}
    </p>
  );
}

function Dashboard(props: OverviewProps): Html {
  const { overview, site, help } = props;
  const { days, week, recent, projects } = overview;
  const weekLink = linkTo(site, '/reports', { from: week.from, to: week.to });
  return (
    <>
      <div class="stack">
        <div class="row spread">
          <Projects projects={projects} site={site} />
          <Freshness {...props} />
        </div>
        <section class="card lead">
          <div class="stack">
            <p class="small">The last 7 days</p>
            <h1>{week.headline}</h1>
          </div>
          <Totals report={week} site={site} />
        </section>
        {help?.fromPage && <DropZone site={site} />}
      </div>
      <Section title="Health by day" note="Archives by the day of their upload. A bar opens its day’s report.">
        <HealthChart days={days} site={site} />
      </Section>
      <Findings report={week} site={site} note="In the last 7 days." link={<a href={weekLink}>Full report</a>} />
      <Section title="Recent archives" link={<a href={linkTo(site, '/archives')}>All archives</a>}>
        <ArchiveTable archives={recent} site={site} />
      </Section>
    </>
  );
}

export function OverviewPage(props: OverviewProps): Html {
  const { overview, site, help } = props;
  return (
    <Layout title="Overview" site={site} tab="Overview">
      {overview.recent.length ? <Dashboard {...props} /> : <Welcome site={site} help={help} />}
    </Layout>
  );
}
