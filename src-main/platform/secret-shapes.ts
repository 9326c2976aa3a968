// What keys look like. It runs on every prompt, so it imports nothing, and each pattern takes linear time.

export interface KeyShape {
  start: number;
  end: number;
  /** Such as "GitHub token". */
  kind: string;
}

const placeholder =
  /x{5}|X{5}|0{12}|\*{3}|\.{3}|your|Your|YOUR|[Ee]xample|EXAMPLE|[Pp]laceholder|PLACEHOLDER|redacted|REDACTED|REPLACE|[Cc]hange[-_]?[Mm]e|CHANGE_?ME|[-_](?:here|HERE)$/;

export const isPlaceholder = (value: string): boolean => placeholder.test(value);

/** Words and names change between letters, capitals and digits seldom; random text does so all the time. */
export function looksRandom(value: string): boolean {
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  if (pieces.length < 5 || new Set(value).size < 8) return false;
  if (pieces.join('').length / pieces.length < 3) return true;
  return value.split(/[^A-Za-z0-9]/).some((run) => run.length >= 24 && run.split(/\d+/).length > 2);
}

const isCodeOrPath = (value: string) => /^[.~$%]|^\/[a-z]+\/|^[A-Za-z_]+\.[A-Za-z_]+|^0x/.test(value);
const isRandomValue = (value: string) => looksRandom(value) && !isCodeOrPath(value);
/** What code calls a key is often the name of a file, a date or a thing: `logs/2026/a.gz`, `k8s-db-creds-v2`. */
function isName(value: string): boolean {
  const parts = value.split(/[-_/.]/);
  const isSlug =
    parts.length > 2 &&
    parts.every((part) => /^[a-z\d]{1,8}$/.test(part)) &&
    parts.some((part) => /^[a-z]{2,}$/.test(part));
  return isSlug || /^\d{4}[-/]\d\d[-/]\d\d(?!\d)/.test(value);
}
const isChosenPassword = (value: string) =>
  !/^[$<{[]|^%[(s]|^[A-Z_]+$|^\d+[?#]/.test(value) &&
  !/^(?:[a-z]{0,8}[-_]?(?:pass(?:word|wd)?|pwd?|secret|token|key)|user(?:name)?|admin|root|test|guest|postgres|mysql|redis|bar|x-oauth-basic)(?:123)?$/i.test(
    value,
  );

// A key may follow "\n" in JSON, or "_" in Markdown, but is never the end of a longer word.
const word = (pattern: RegExp) => new RegExp(String.raw`(?<!(?<!\\)[A-Za-z0-9])(?:${pattern.source})`, 'dg');
const assignedTo = (name: RegExp, value: RegExp) =>
  new RegExp(
    String.raw`(?:${name.source})[\\"'\x60*\]]{0,3}(?:[ \t]{0,8}(?:=>|:=|[:=：|])| is:?)[ \t\\"'\x60*]{0,12}(${value.source})`,
    'dgi',
  );

/** Where a pattern has a group, that is the secret. Of two that start at one place, the earlier names it. */
const shapes: [kind: string, pattern: RegExp, isReal?: (value: string, next: string) => boolean][] = [
  [
    'private key',
    /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\s>]{1,40}[A-Z][\w-]{2,20}: .{0,80}$){0,4}(?:(?:[\s>"',]|\\[nr]){1,40}[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/=]{40,}){1,400}(?:(?:[\sA-Za-z0-9+/=>"',\\]{0,80})-----END [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?/dgm,
  ],
  // As `cat -n`, `grep` or a diff prints one, with something before each line.
  [
    'private key',
    /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY-----\r?(?:\n[^\n]{0,200}?[A-Za-z0-9+/=]{40,80}\r?(?=\n|$)){1,200}(?:\n[^\n]{0,280}(?=\n[^\n]{0,200}-----END))?/dg,
  ],
  ['private key', word(/AGE-SECRET-KEY-1[A-Z0-9]{58}/)],
  ['Anthropic key', word(/sk-ant-[a-z]{2,8}\d\d-[\w-]{20,}/)],
  ['OpenRouter key', word(/sk-or-v\d-[A-Za-z0-9]{32,}/)],
  ['OpenAI key', word(/sk-[\w-]{20,}/), (value) => /[A-Za-z0-9]{20}/.test(value) || looksRandom(value)],
  ['Google key', word(/AIza[\w-]{35,}|AQ\.[\w-]{40,}|GOCSPX-[\w-]{24,}|ya29\.[\w-]{40,}/)],
  ['GitHub token', word(/gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,}/)],
  ['GitLab token', word(/gl(?:pat|ptt|rt|dt|oas)-[\w-]{20,}(?:\.\w\w\.\w{9})?/)],
  ['AWS key', word(/(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])/)],
  ['Slack token', word(/(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{18,}/)],
  ['Slack webhook', /hooks\.slack\.com\/services\/(T\w{6,14}\/B\w{6,14}\/\w{20,})/dg],
  ['Discord webhook', /discord(?:app)?\.com\/api\/webhooks\/\d{10,24}\/([\w-]{50,})/dg],
  ['Stripe key', word(/[sr]k_(?:live|test)_[A-Za-z0-9]{20,}|whsec_[A-Za-z0-9]{28,}/)],
  ['Telegram token', /(?<!\d)\d{8,12}:(?:AA[\w-]{30,}|[\w-]{35}(?![\w-]))/dg],
  ['Hugging Face token', word(/hf_[A-Za-z0-9]{30,}/)],
  ['npm token', word(/npm_[A-Za-z0-9]{36,}/)],
  ['API key', word(/(?:gsk_|xai-|pplx-|tvly-|r8_)[A-Za-z0-9]{30,}|pypi-AgE[\w-]{50,}/)],
  ['signed token (JWT)', /(?<!(?<!\\)[\w-])eyJ[\w-]{10,}\.eyJ[\w-]{6,}\.[\w-]{16,}/dg],
  ['password in an address', /:\/\/[^\s:/@"'<>]{0,100}:([^\s/@"'`]{3,200})@[\w[]/dg, isChosenPassword],
  ['access token', /\b(?:Bearer|Authorization: (?:Basic|[Tt]oken)) ([\w+/=.~-]{20,})/dg, isRandomValue],
  [
    'key or token',
    assignedTo(
      /(?:api|access|secret|private|auth|account|signing|encryption|master|license)[-_ ]?key|_key(?<!(?:public|cache|idempotency|partition|primary)_key)|token(?<!(?:page|next)_?token)|secret|credentials?/,
      /[\w+/=.~-]{15,}[\w+/=]/,
    ),
    (value, next) => next !== '(' && isRandomValue(value) && !isName(value),
  ],
  [
    'password',
    assignedTo(/pass(?:word|wd|phrase)|_pass|pwd/, /[\w+/=.~!@#$%^&*?-]{9,}[\w+/=!@#$%^&?]/),
    isRandomValue,
  ],
];

/** In order, with those that overlap joined into one. */
export function joinShapes(found: KeyShape[]): KeyShape[] {
  const joined: KeyShape[] = [];
  for (const shape of found.toSorted((one, other) => one.start - other.start)) {
    const last = joined.at(-1);
    if (last && shape.start < last.end) last.end = Math.max(last.end, shape.end);
    else joined.push({ ...shape });
  }
  return joined;
}

export function findKeyShapes(text: string): KeyShape[] {
  const found: KeyShape[] = [];
  for (const [kind, pattern, isReal] of shapes) {
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text));) {
      const [start, end] = match.indices?.[1] ?? [match.index, pattern.lastIndex];
      const value = text.slice(start, end);
      // A long key holds a placeholder's letters by chance, so only its beginning is asked.
      if (!isPlaceholder(value.slice(0, 72)) && (isReal?.(value, text.charAt(end)) ?? true))
        found.push({ start, end, kind });
    }
  }
  return joinShapes(found);
}
