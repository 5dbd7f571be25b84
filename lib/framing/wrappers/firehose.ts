import * as z from 'zod';
import { jsonObjectOf } from '../../formats/structured.ts';
import { EXACT } from '../../time/stamp.ts';
import { openEnvelope } from './envelope.ts';
import type { Wrapper } from './wrapper.ts';

const eventSchema = z.object({ timestamp: z.number().min(0).max(4e12), message: z.string() });
const STREAM = /"logStream": ?"([^"]{0,512})"/;
/** What follows an event: a comma, or the end of its list and delivery. */
const AFTER_EVENT = /(?:,|\] ?\})\s*$/;
const EKS_STREAM_ID = /-[\da-f]{32}$/;

/** CloudWatch Logs as Firehose delivers them. The splitter has made a line of each delivery's head and each event. */
export const firehose: Wrapper = {
  name: 'firehose',
  firstCharacters: '{',
  unwrap(line, wrapping) {
    if (line.startsWith('{"messageType"')) {
      const head = line.text();
      const name = STREAM.exec(head)?.[1];
      if (name === undefined) return 'no';
      wrapping.deliveryStream = {
        name,
        program: EKS_STREAM_ID.test(name) ? name.replace(EKS_STREAM_ID, '') : undefined,
      };
      wrapping.isControlDelivery = head.includes('"CONTROL_MESSAGE"');
      return 'marker';
    }
    if (!wrapping.deliveryStream || wrapping.name) return 'no';
    const event = eventSchema.safeParse(jsonObjectOf(line.text().replace(AFTER_EVENT, ''))).data;
    if (!event) return 'no';
    if (wrapping.isControlDelivery) return 'marker';
    wrapping.stamp.kind = EXACT;
    wrapping.stamp.ms = Math.floor(event.timestamp);
    wrapping.section = wrapping.deliveryStream;
    openEnvelope(line, wrapping, event.message);
    return 'yes';
  },
};
