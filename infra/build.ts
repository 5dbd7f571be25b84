// npm run build [-- [--clean] TARGET...]
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { TARGETS } from './build/targets.ts';
import { projectRoot } from './project-root.ts';

const command = new Command('npm run build --')
  .description('Builds the function bundles, the CLI and the library into dist/.')
  .addArgument(new Argument('[targets...]', 'what to build; everything by default').choices(Object.keys(TARGETS)))
  .option('--clean', 'empty dist/ first')
  .parse();

const dist = join(projectRoot, 'dist');
if (command.opts<{ clean?: boolean }>().clean) await rm(dist, { recursive: true, force: true });

const wanted = Object.entries(TARGETS).filter(([name]) => command.args.length === 0 || command.args.includes(name));
await Promise.all(
  wanted.map(async ([name, build]) => {
    // Messages go to stderr because `npm pack --json` shares its stdout with this script.
    try {
      await build(dist);
      console.error(`built ${name}`);
    } catch (error) {
      console.error(`FAILED ${name}: ${error instanceof Error ? error.message : String(error)}`);
      process.exitCode = 1;
    }
  }),
);
