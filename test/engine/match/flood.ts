// Synthetic: what it takes to write thousands of failures that each have a subject of their own, and to add them up.

export const range = (length) => Array.from({ length }, (_, n) => n);

export const totalOf = (entries) => entries.reduce((sum, { count }) => sum + count, 0);

/** Letters only, since a pattern masks digits. */
export const wordOf = (n) => [...String(n)].map((digit) => 'bo du fi go hu ky lo mi no pu'.split(' ')[digit]).join('');

export const reconcile = (name) => `"Reconciler error" err="secret not found" namespace="team-${name}" name="${name}"`;
