const ISSUER_PREFIXES = [
  'gh[pousr]_[A-Za-z0-9]{20}',
  'github_pat_\\w{20}',
  'gl(?:pat-|rt-|dt-|sa_|c_)[\\w-]{20}',
  'tskey-[\\w-]{20}',
  'hf_[A-Za-z0-9]{30}',
  'do[opr]_v1_[0-9a-f]{64}',
  'AGE-SECRET-KEY-1\\w{20}',
  'xox[abeprs]-[\\w-]{10}',
  'xapp-\\d-[\\w-]{10}',
  '[sr]k_(?:live|test)_\\w{16}',
  'sk-(?:proj-|ant-|(?=[A-Za-z0-9]{32}))[\\w-]{20}',
  'AIza[\\w-]{35}',
  'ya29\\.[\\w-]{20}',
  'npm_[A-Za-z0-9]{36}',
  'pypi-AgE[\\w-]{20}',
  'dckr_pat_[\\w-]{20}',
  'hv[sbr]\\.[\\w-]{24}',
  'SG\\.[\\w-]{22}\\.[\\w-]{20}',
  // OpenShift's and OpenStack's access tokens, and k3s's join token.
  'sha256~[\\w-]{43}',
  'gAAAAA[\\w-]{40}',
  'K10[0-9a-f]{64}::\\w{1,16}:',
].join('|');

/** The start of a token that says by its prefix who issued it. */
export const ISSUED_TOKEN = new RegExp(`\\b(?:${ISSUER_PREFIXES})`);

export const ISSUED_TOKEN_CUES = [
  ...'hp_ ho_ hu_ hs_ hr_ b_p glp glr gld gls glc tsk hf_ _v0 ecr xox xap'.split(' '),
  ...'k_l k_t sk- aiz ya0 npm pyp dck hvs hvb hvr sg. 00~ gaa k00'.split(' '),
];
