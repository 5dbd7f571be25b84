// npm run wasm
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { compileWasm, WASM_MODULE } from './compile-wasm.ts';
import { projectRoot } from './project-root.ts';

await writeFile(join(projectRoot, WASM_MODULE), await compileWasm());
