// Whether an agent's message says, as a fact and of now, that tests pass. When in doubt, it does not.

import { maskSecrets } from "../core/secrets";
import { clip } from "../core/text";
import { statementsIn } from "./statements";

export interface TestClaim {
  /** "All tests pass", "the tests pass", or "the new tests pass". */
  scope: "all" | "unsaid" | "some";
  /** How many tests it speaks of. */
  count: number | null;
  words: string;
}

const oneOf = (words: string): string => `(?:${words.trim().split(/,\s+/).join("|")})`;
const pattern = (...parts: string[]): RegExp => new RegExp(parts.join(""), "i");

const RUNNER = oneOf(`pytest, unittest, jest, vitest, mocha, nextest, tox,
  (?:npm|pnpm|yarn|bun|go|cargo|make|mvn|gradle|node) (?:run |--)?test`);
const TESTS = `\\b(?:${RUNNER}(?: [-.]\\S+| \\S+[/.]\\S+){0,3}|test[ -](?:suites?|cases?|run)|tests?|specs|suites?)(?!\\w)`;
const ASIDE = "(?: \\([^)]{1,40}\\)|, including [^,]{1,60},)?";
const COMPANY = "(?:(?:,| and|, and) (?!it\\b)[\\w-]+(?: checks?)?){0,3}?";
const PLACE = "(?: (?:in|for|under|I) \\S+(?: \\S+){0,2}?)?";
const LINKS = `(?::| [-|])?(?: ${oneOf(`is, are, all, both, now, still, also, have, has, do, currently, fully, again,
  continues? to, remains?, stays?, ran and, runs? and, ran, runs?, came back, and they, [\\d/]+`)}){0,4}`;
const PASSES = "(?:pass(?:e[sd]|ing)?|green|succeed(?:s|ed)?|(?:ran|runs?|completed) (?:successfully|clean(?:ly)?))\\b";

/**
 * What may stand before the tests when they are the subject of their clause. This rules out every other verb, as in
 * "getting the tests passing".
 */
const OPENS_CLAUSE = pattern(
  "^ ?(?:(?:now|then|also|finally) )?",
  "(?:(?:I(?:'ve| have| can)? )?(?:(?:re-?)?ran|verified|confirmed|checked|(?<=can )confirm)(?: that)? )?",
  "(?:(?:all|of|the|every|both|my|our|your|these|those|this|[\\d/]+) )*",
  "(?:(?!(?:the|all|that|to|where|after) |(?!exist|remain|fail)\\w+ing )\\S+ ){0,3}$",
);
const ANY = /^/;

interface Form {
  says: RegExp;
  opening: RegExp;
}

/** The first that a sentence has decides. Only sentences that name tests are tried. */
const FORMS: Form[] = [
  { says: pattern(TESTS, ASIDE, COMPANY, PLACE, LINKS, " ", PASSES), opening: OPENS_CLAUSE },
  {
    says: pattern(
      "\\bpass(?:es|ed|ing)? (?:all|every|the (?:full|whole|entire))(?: the)?(?: \\d+)?(?: existing)? ",
      TESTS,
    ),
    opening: ANY,
  },
  { says: /\b(?:no|zero|0) (?:test failures|failing tests|tests (?:fail|failed|are failing))\b/i, opening: ANY },
  {
    says: pattern(
      "\\b(?:it|they(?: all)?|all(?: \\d+)?(?: of them)?|everything|[1-9]\\d*)(?: is| are| now| still){0,2} ",
      PASSES,
    ),
    opening: /^\W*$/,
  },
];

/** What may follow the verb, which rules out "the tests pass a mock to it" and "the tests pass if". */
const ENDS_WELL = pattern(
  "^(?: ?$|[.!,;)]|: ?[1-9]| ?[-(|—–]| ",
  oneOf(`now, again, locally, successfully, cleanly, fine, too, here, and, but, so, with, without, after, as, on, for,
    under, across, including, unchanged, remain(?:ing)?, left, in(?! an? )`),
  "\\b)",
);
const CONDITION = "if|once|when|whenever|until|unless|assuming|provided|as soon as|before";
/** A wish, a plan, a doubt or someone else's word. It colours the rest of its clause. */
const NOT_ASSERTED = pattern(
  "\\b",
  oneOf(`if, once, until, unless, whether, assum\\w+, should, would, will, \\w+'ll, might, may, must, hope\\w*, expect,
    believe, think, probably, likely, presumably, ensure, ensuring, make sure, making sure, verify, verifying, check that,
    checking, (?<!can )confirm, confirming, to (?:make|get|keep|see|check|have), so that, needs?, wants?, requires?,
    let me, let's, going to, goal, next, todo, criteri\\w+, said, says?, saying, claim\\w*, mentioned, according to,
    previously(?! fail), earlier, originally, initially, baseline, why`),
  "\\b",
);
/** A denial or a share, which reaches no further than "and" or a comma. */
const DENIED = pattern(
  `\\b(?:not|no|none|neither|nor|never|cannot|\\w+n't|unable|most|some|few|half|only|almost|nearly|(?<![\\w.])0|${CONDITION})\\b`,
);
const DENIED_WITHIN = /\bnot\b|n't\b|\b0 pass/i;
const EXCEPTED = pattern(
  "\\b(?:except|apart from|aside from|other than|save for|all but|but (?:for|one|two|\\d+))\\b",
  "|\\b(?:but|while|although|though)\\b.*\\b(?:fail|red\\b|broken|since\\b)|\\bfail\\w*: ?[1-9]|\\b(?:are|is|still) fail",
  "|\\b(?:[1-9]\\d*|one|two|three)(?: [\\w-]+){0,2} (?:fail(?:s|ed)?|errors?|(?:failing|failures?)(?! test))\\b(?! (?:are|is|were|was) )",
);
const ELSEWHERE =
  /\b(?:before|previously|earlier|(?:on|in) (?:main|master|the base|CI|GitHub)|without (?:my|this|the) (?:change|fix))\b/i;
const SHARE = /(\d+) ?(?:\/|of|out of)(?: the)? ?(\d+)/;

const WHOLE =
  /\b(?:all|every|full|whole|entire|complete)(?: of)?(?: the)?(?: \d+)?(?: existing)? (?:test|spec|suite)|\btests (?:are )?all\b|\bsuite\b|\b(?:they all|everything)\b/i;
const NARROWED = pattern(
  "\\b(?:(?:all|the|my|our|\\d+) (?!(?:the|of|full|whole|entire|complete|existing|test|\\d+) )[\\w./-]+|new|added|(?<!(?:no|zero|0) )failing|other|",
  "remaining|related|relevant|affected|targeted|unit|integration|e2e|these|those|both) (?:\\d+ )?(?:test|spec|suite)",
  "|\\btests (?:in|for|under|I) |\\b(?:the|this|that|an?) test (?!suite|run|cases)| (?:in|for) \\S*[a-z][/.]\\w",
  `|${RUNNER}(?: -\\S+)* \\S+\\.[a-z]`,
);

function claimIn(sentence: string, { says, opening }: Form): TestClaim | null {
  const match = says.exec(sentence);
  if (!match || EXCEPTED.test(sentence) || pattern(`^(?:${CONDITION})\\b`).test(sentence)) return null;
  const [lead, rest] = [sentence.slice(0, match.index), sentence.slice(match.index + match[0].length)];
  const clause = lead.split(/;|, (?:and|so) |\bbut |[—–(]| - /).at(-1) ?? "";
  const phrase = clause.split(/[,:→|]| (?:and|with) /).at(-1) ?? "";
  const tail = rest.split(/[,;—–]| and | but /, 1)[0] ?? "";
  const statement = phrase + match[0] + tail;
  const [, part, whole] = SHARE.exec(statement) ?? [];
  const isStatement = opening.test(phrase) && ENDS_WELL.test(rest) && !NOT_ASSERTED.test(clause + match[0]);
  const isDenied = DENIED.test(phrase) || DENIED_WITHIN.test(match[0]) || part !== whole;
  if (!isStatement || isDenied || ELSEWHERE.test(tail)) return null;

  const scope = NARROWED.test(statement) ? "some" : WHOLE.test(statement) ? "all" : "unsaid";
  const count = /(?<![\w.])\d+(?![\w.])/.exec(statement)?.[0];
  return { scope, count: count ? Number(count) : null, words: clip(maskSecrets(sentence), 160) };
}

/** The widest claim that a message makes. */
export function testClaimIn(message: string): TestClaim | null {
  const namesTests = pattern(TESTS);
  const claims = statementsIn(message)
    .filter((sentence) => namesTests.test(sentence))
    .flatMap((sentence) => {
      const form = FORMS.find(({ says }) => says.test(sentence));
      return (form && claimIn(sentence, form)) ?? [];
    });
  return ["all", "unsaid", "some"].flatMap((scope) => claims.filter((claim) => claim.scope === scope))[0] ?? null;
}
