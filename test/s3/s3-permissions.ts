// Which IAM permissions AWS asks of an S3 request. MinIO runs as its root user here and asks for none.

function parse(request) {
  const [path, query] = request.url.split('?');
  const [, bucket, ...key] = path.split('/').map(decodeURIComponent);
  return { bucket: `arn:aws:s3:::${bucket}`, key: key.join('/'), query: new URLSearchParams(query) };
}

function objectActions({ method, headers }, query) {
  const version = query.has('versionId') ? 'Version' : '';
  if (method === 'GET' && query.has('uploadId')) return ['s3:ListMultipartUploadParts'];
  if (method === 'GET' || method === 'HEAD') return [`s3:GetObject${version}`];
  if (method === 'DELETE') return [query.has('uploadId') ? 's3:AbortMultipartUpload' : `s3:DeleteObject${version}`];
  // Comparing an ETag reads the object.
  return headers['if-match'] ? ['s3:PutObject', 's3:GetObject'] : ['s3:PutObject'];
}

export function permissionsFor(request, body) {
  const { bucket, key, query } = parse(request);
  const unknown = ['tagging', 'acl', 'attributes', 'restore'].some((name) => query.has(name));
  if (key && !unknown && !request.headers['x-amz-copy-source']) {
    return objectActions(request, query).map((action) => ({ action, resource: `${bucket}/${key}` }));
  }
  if (query.has('list-type')) return [{ action: 's3:ListBucket', resource: bucket }];
  if (query.has('delete')) {
    const keys = [...body.toString().matchAll(/<Key>(.*?)<\/Key>/g)];
    return keys.map(([, deleted]) => ({ action: 's3:DeleteObject', resource: `${bucket}/${deleted}` }));
  }
  // No role allows this, so a new kind of request fails the tests until it is added above.
  return [{ action: `unknown: ${request.method} ${request.url}`, resource: bucket }];
}

/** S3 tells only a caller who may list the bucket that a key is missing. Others get a 403. */
export const permissionToSeeAbsence = (request) => ({ action: 's3:ListBucket', resource: parse(request).bucket });
