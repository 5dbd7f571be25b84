import type { Rule } from '../model/rule.ts';
import { error, info } from './authoring.ts';

/** The message broker and the database of OpenStack on Kubernetes. */
export const DATA_SERVICES: Rule[] = [
  {
    id: 'rabbitmq-partition',
    title: 'RabbitMQ is partitioned',
    summary: 'the RabbitMQ cluster split',
    explanation:
      'Its nodes lost each other and went on apart, or the minority paused. Clients on different nodes see different queues.',
    advice: 'Run `rabbitmqctl cluster_status`, and restart the nodes on the side that you trust less.',
    component: 'rabbitmq',
    match: [
      {
        phrase: [
          'running_partitioned_network',
          'starting_partitioned_network',
          'Partial partition detected',
          'Cluster minority/secondary status detected',
        ],
      },
    ],
    shared: true,
    gap: '5m',
    severity: 'high',
    examples: {
      fires: [
        error(
          'Mnesia(rabbit@a): ** ERROR ** mnesia_event got {inconsistent_database, running_partitioned_network, rabbit@b}',
        ),
      ],
      ignores: [info('cluster_partition_handling: pause_minority')],
    },
  },
  {
    id: 'galera-non-primary',
    title: 'Galera lost its primary component',
    summary: 'Galera lost its primary component',
    explanation: 'The node is not part of a majority, so it refuses every query until it is again.',
    advice:
      "Run `SHOW STATUS LIKE 'wsrep_cluster_%'` on each node. If none is Primary, bootstrap from the one with the highest wsrep_last_committed.",
    component: 'mysql',
    match: [{ phrase: ['Received NON-PRIMARY', 'New COMPONENT: primary = no'] }],
    shared: true,
    // A node that leaves or joins passes through this state.
    unresolvedAfter: '5s',
    harmlessAtShutdown: true,
    severity: 'high',
    escalate: [{ severity: 'critical', lasting: '1m' }],
    recovery: [{ phrase: 'New COMPONENT: primary = yes' }],
    examples: {
      fires: [info('WSREP: New COMPONENT: primary = no, bootstrap = no, my_idx = 0, memb_num = 1')],
      ignores: [info('WSREP: New COMPONENT: primary = yes, bootstrap = no, my_idx = 0, memb_num = 3')],
      recovers: [info('WSREP: New COMPONENT: primary = yes, bootstrap = no, my_idx = 0, memb_num = 3')],
    },
  },
];
