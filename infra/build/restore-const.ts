import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '../project-root.ts';

/** esbuild heads each module's part of a bundle with its path. */
const MODULE_HEADING = /^(?=\/\/ \S+\.[cm]?[jt]sx?$)/m;
const OWN_MODULE = /^\/\/ (lib\/\S+)/;

/**
 * esbuild turns every top-level `const` and `class` into a `var`. V8 builds a constant into optimized code but reloads
 * a variable on each use, which makes the analysis about a fifth slower. This undoes that for the project's own modules.
 */
export function restoreConst(bundled: string): string {
  const parts = bundled.split(MODULE_HEADING).map((part) => {
    const path = OWN_MODULE.exec(part)?.[1];
    if (!path) return part;
    const source = readFileSync(join(projectRoot, path), 'utf8');
    const constants = new Set(source.match(/(?<=^(?:export )?(?:const|class) )\w+/gm));
    // esbuild numbers a name that another module has too.
    return part.replace(/^var (\w+) = /gm, (declaration, name: string) =>
      constants.has(name) || constants.has(name.replace(/\d+$/, '')) ? `const ${name} = ` : declaration,
    );
  });
  return parts.join('');
}
