import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { permissionsFor, permissionToSeeAbsence } from './s3-permissions.ts';

/**
 * What can go wrong with one request:
 * - `slow-down`: a 503, and S3 never sees the request
 * - `cut`, `stall`: half of the body arrives, then the connection breaks or goes quiet
 * - `lost-reply`: S3 does the work, and the connection breaks before the answer
 * - `kill-before`, `kill-after`: the caller dies just before, or just after, S3 does the work
 */
export type Fault = 'slow-down' | 'cut' | 'stall' | 'lost-reply' | 'kill-before' | 'kill-after';

export interface ProxyHooks {
  /** Whether the caller's role has this permission. If not, the caller gets a 403, as on AWS. */
  authorize(permission: { action: string; resource: string }): boolean;
  faultFor(request: { method: string; url: string }): Fault | undefined;
  /** Told of each fault that took effect. A body can only be cut when there is one. */
  onFault(fault: Fault): void;
  killCaller(): void;
}

function refuse(response, status, code) {
  response.writeHead(status, { 'content-type': 'application/xml' });
  response.end(`<Error><Code>${code}</Code><Message>${code}, from the test proxy</Message></Error>`);
}

/** The Host header is passed on as it came, because it is part of the signature. */
async function forward(upstream, request, body) {
  const { method, url: path, headers } = request;
  const [reply] = await once(httpRequest(upstream, { method, path, headers, agent: false }).end(body), 'response');
  return { status: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
}

/** Stands between one function process and MinIO, on loopback. */
export async function startProxy(upstream: string, hooks: ProxyHooks) {
  async function handle(request, response) {
    const body = await buffer(request);
    if (!permissionsFor(request, body).every(hooks.authorize)) return refuse(response, 403, 'AccessDenied');

    const fault = hooks.faultFor(request);
    const reply = fault === 'slow-down' || fault === 'kill-before' ? undefined : await forward(upstream, request, body);
    if (reply?.status === 404 && !hooks.authorize(permissionToSeeAbsence(request))) {
      return refuse(response, 403, 'AccessDenied');
    }
    const breaksBody = fault === 'cut' || fault === 'stall';
    if (!fault || (breaksBody && (reply.status >= 300 || reply.body.length < 2))) {
      return response.writeHead(reply.status, reply.headers).end(reply.body);
    }

    hooks.onFault(fault);
    if (fault === 'slow-down') return refuse(response, 503, 'SlowDown');
    if (fault === 'lost-reply') return response.destroy();
    if (!breaksBody) return hooks.killCaller();
    response.writeHead(reply.status, reply.headers).write(reply.body.subarray(0, reply.body.length >> 1), () => {
      if (fault === 'cut') response.destroy();
    });
  }

  const server = createServer((request, response) => handle(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    endpoint: `http://127.0.0.1:${server.address().port}`,
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
