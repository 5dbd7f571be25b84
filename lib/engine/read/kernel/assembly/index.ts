// The loops over every byte, in AssemblyScript for WebAssembly's vector instructions. `npm run wasm` compiles them.
export { nextClock, surveyLines } from './lines';
export { enterLiteral, findPhrases, forgetLiterals, noteHit, sift } from './phrases';
export { hashOf, recallKey, rememberKey } from './shapes';
