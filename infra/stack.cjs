// serverless.yml can include JavaScript but not TypeScript, so this file loads the stack for it.
const { loadStack } = require('tsx/cjs/api').require('./stack/stack.ts', __filename);

module.exports = async ({ resolveVariable }) => loadStack(await resolveVariable('sls:stage'));
