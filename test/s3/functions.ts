import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { PackagedStack } from '../infra/packaged-stack.ts';
import type { Minio } from './minio.ts';
import { type Fault, type ProxyHooks, startProxy } from './proxy.ts';

const RUNTIME = fileURLToPath(new URL('./runtime.mjs', import.meta.url));

export interface InvokeOptions {
  faultFor?: ProxyHooks['faultFor'];
  timeoutMs?: number;
}

/**
 * A packaged stack's functions, run as Lambda runs them: the built bundle in a process of its own, one event at a
 * time, with the template's environment, and with S3 refusing whatever the template's role does not allow.
 */
export function hostFunctions(stack: PackagedStack, minio: Minio) {
  const requests: { name: string; action: string; resource: string; allowed: boolean }[] = [];
  const faults: Partial<Record<Fault, number>> = {};
  const logs = { ingest: '', nightly: '', api: '' };
  const idle = { ingest: [], nightly: [], api: [] };
  const started = [];

  async function start(name) {
    const instance = { faultFor: undefined };
    instance.proxy = await startProxy(minio.endpoint, {
      authorize(permission) {
        const allowed = stack.allows(name, permission);
        requests.push({ name, ...permission, allowed });
        return allowed;
      },
      faultFor: (request) => instance.faultFor?.(request),
      onFault(fault) {
        faults[fault] = (faults[fault] ?? 0) + 1;
      },
      killCaller: () => instance.process.kill('SIGKILL'),
    });
    const { FunctionName, MemorySize, Handler } = stack.lambda(name);
    instance.process = fork(RUNTIME, [join(stack.folder, Handler.replace(/handler$/, 'mjs'))], {
      execArgv: [],
      silent: true,
      env: {
        ...stack.environmentOf(name),
        ...minio.env,
        AWS_ENDPOINT_URL: instance.proxy.endpoint,
        AWS_LAMBDA_FUNCTION_NAME: FunctionName,
        AWS_LAMBDA_FUNCTION_MEMORY_SIZE: `${MemorySize}`,
      },
    });
    for (const stream of [instance.process.stdout, instance.process.stderr]) {
      stream.on('data', (chunk) => {
        logs[name] += chunk;
      });
    }
    instance.ended = once(instance.process, 'close').then(() => instance.proxy.stop());
    started.push(instance);
    return instance;
  }

  /** Gives `{value}`, or `{error}` when the handler throws or its process dies. */
  async function tryInvoke(
    name,
    event,
    { faultFor, timeoutMs = stack.lambda(name).Timeout * 1000 }: InvokeOptions = {},
  ) {
    // A request that outlived its invocation can still have got an idle process killed.
    idle[name] = idle[name].filter((instance) => !instance.process.killed);
    const instance = idle[name].pop() ?? (await start(name));
    instance.faultFor = faultFor;
    instance.process.send({ event, timeoutMs });
    const [outcome] = await Promise.race([
      once(instance.process, 'message'),
      instance.ended.then(() => [{ error: 'The process died', died: true }]),
    ]);
    instance.faultFor = undefined;
    if (!outcome.died) idle[name].push(instance);
    return outcome;
  }

  return {
    requests,
    faults,
    logs,
    tryInvoke,
    async invoke(name, event, options?: InvokeOptions) {
      const { value, error } = await tryInvoke(name, event, options);
      if (error) throw new Error(`${name} failed: ${error}\n${logs[name].slice(-2000)}`);
      return value;
    },
    async stop() {
      for (const instance of started) instance.process.kill('SIGKILL');
      await Promise.all(started.map((instance) => instance.ended));
    },
  };
}
