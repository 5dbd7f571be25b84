import { isLogExport } from '../../read/framing/exports.ts';
import { type FileKind, LOG, other, STATE } from '../file-kind.ts';
import { isLogText, linesOf } from './head.ts';

/** An API object, a list or a bare array of objects, as the API server, kubectl and collectors write them. */
const API_OBJECT =
  /^(?:[[{]\s*)?\{\s*(?:"(?:apiVersion|kind)"\s*:\s*"[\w./-]*"\s*,\s*"(?:apiVersion|kind|metadata|items|data|stringData|spec|type|subsets|count|action|endpoints|eventTime|deprecatedCount|firstTimestamp|involvedObject|immutable|binaryData|imagePullSecrets|automountServiceAccountToken)"\s*:|(?:"items"\s*:\s*\[\s*\{\s*)?"metadata"\s*:\s*\{\s*"(?:name|resourceVersion|selfLink|annotations|creationTimestamp)"|"(?:addressType|allowVolumeExpansion|action)"\s*:[^{}]{1,80}"apiVersion")/;
const AUDIT_EVENT = /^[\s\S]{0,100}"audit\.k8s\.io\/v/;
const EXPORTED_RECORD_KEY = /"(?:auditID|logEvents|MESSAGE|textPayload)"\s*:/;
const TIME_KEY = /"(?:ts|time|@?timestamp)"\s*:/;
const MESSAGE_KEY = /"(?:msg|message|log)"\s*:/;
/** A lone value with neither a time nor a level, such as a server's `{"message":"404 Not Found"}`, is no record. */
const TIME_OR_LEVEL = /"(?:[^"]{0,20}(?:time|stamp|level|severity)\w{0,6}|ts|@?[tl]|date|lvl)"\s*:|\d\d:\d\d:\d\d/i;
const WORDS_KEY = /"(?:msg|message|log|event|err|error)"\s*:/i;

function isOneValue(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export function startsApiJson(text: string): boolean {
  return API_OBJECT.test(text) && !AUDIT_EVENT.test(text);
}

/** What a head that starts like JSON is. */
export function kindOfJson(head: string, isProcessLog: () => boolean): FileKind {
  if (startsApiJson(head)) return STATE;
  if (linesOf(head).slice(1).some(isLogText) || isLogExport(head)) return LOG;
  // Records may have been indented by jq, or by the tool that exported them.
  if (EXPORTED_RECORD_KEY.test(head) || (TIME_KEY.test(head) && MESSAGE_KEY.test(head))) return LOG;
  const isIndented = /^[[{] *\r?\n[ \t]+["{[]/.test(head);
  const mayBeRecord = TIME_OR_LEVEL.test(head) || (WORDS_KEY.test(head) && isProcessLog());
  return isIndented || (!mayBeRecord && isOneValue(head)) ? other('a JSON document') : LOG;
}
