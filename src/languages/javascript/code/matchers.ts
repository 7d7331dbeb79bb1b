// What each matcher of Jest, Vitest, Chai and node:assert claims.

import type { CheckKind } from "../../code";

export interface Matcher {
  kind: CheckKind;
  negated?: boolean;
  /** The value that the matcher's name stands for: `toBeTrue`. */
  value?: boolean;
  /** It is about this property of the subject: `toHaveLength`. */
  property?: string;
}

function table(rows: [string, Matcher][]): Map<string, Matcher> {
  return new Map(rows.flatMap(([names, matcher]) => names.split(" ").map((name) => [name, matcher] as const)));
}

/** The ends of `expect(a)` and `a.should` chains. */
export const CHAINED = table([
  ["toBe toEqual toStrictEqual equal equals eq eql eqls exactly", { kind: "equal" }],
  ["toHaveLength length lengthOf", { kind: "equal", property: "length" }],
  ["toBeTrue true", { kind: "equal", value: true }],
  ["toBeFalse false", { kind: "equal", value: false }],
  ["toBeCloseTo closeTo approximately", { kind: "approximate" }],
  ["toBeGreaterThan toBeGreaterThanOrEqual toBeLessThan toBeLessThanOrEqual", { kind: "compare" }],
  ["above below least most within gt gte lt lte greaterThan lessThan", { kind: "compare" }],
  ["toContain toContainEqual toMatchObject toHaveProperty toInclude toStartWith toEndWith", { kind: "contains" }],
  ["include includes contain contains containSubset property keys members string", { kind: "contains" }],
  ["toMatch match matches", { kind: "matches" }],
  ["toBeInstanceOf toBeTypeOf toBeFunction toBeString toBeNumber toBeArray toBeObject", { kind: "type" }],
  ["a an instanceof instanceOf", { kind: "type" }],
  ["toBeTruthy ok", { kind: "truthy" }],
  ["toBeFalsy", { kind: "truthy", negated: true }],
  ["toBeNull toBeUndefined toBeNil null undefined", { kind: "nullish" }],
  ["toBeDefined exist exists", { kind: "nullish", negated: true }],
  ["toThrow toThrowError throw throws rejected rejectedWith", { kind: "throws" }],
  ["toThrowErrorMatchingSnapshot toThrowErrorMatchingInlineSnapshot", { kind: "throws" }],
  ["toMatchSnapshot toMatchInlineSnapshot toMatchFileSnapshot matchSnapshot", { kind: "snapshot" }],
  ["empty NaN finite frozen sealed extensible fulfilled", { kind: "other" }],
]);

/** Chai's assertions that act when they are merely read. */
export const READ_ONLY =
  /^(true|false|ok|null|undefined|exists?|empty|NaN|finite|frozen|sealed|extensible|fulfilled|rejected|called(Once|Twice|Thrice)?)$/;

export const ABOUT_CALLS = /called|returned|resolved/i;

/** The methods of `assert`, and of the test context in AVA and tape. */
export const ASSERTED = table([
  ["equal strictEqual deepEqual deepStrictEqual is same strictSame", { kind: "equal" }],
  ["notEqual notStrictEqual notDeepEqual notDeepStrictEqual not", { kind: "equal", negated: true }],
  ["lengthOf", { kind: "equal", property: "length" }],
  ["isTrue true", { kind: "equal", value: true }],
  ["isFalse false", { kind: "equal", value: false }],
  ["closeTo approximately", { kind: "approximate" }],
  ["isAbove isBelow isAtLeast isAtMost", { kind: "compare" }],
  ["include deepInclude property propertyVal includeMembers partialDeepStrictEqual like", { kind: "contains" }],
  ["notInclude notProperty", { kind: "contains", negated: true }],
  ["match regex", { kind: "matches" }],
  ["doesNotMatch notMatch notRegex", { kind: "matches", negated: true }],
  ["typeOf instanceOf isFunction isString isNumber isArray isObject isBoolean", { kind: "type" }],
  ["assert strict ok isOk truthy", { kind: "truthy" }],
  ["notOk isNotOk falsy", { kind: "truthy", negated: true }],
  ["isNull isUndefined notExists ifError", { kind: "nullish" }],
  ["isNotNull isDefined exists", { kind: "nullish", negated: true }],
  ["throws throw rejects isRejected throwsAsync", { kind: "throws" }],
  ["doesNotThrow doesNotReject notThrows notThrowsAsync", { kind: "throws", negated: true }],
  ["snapshot fileSnapshot", { kind: "snapshot" }],
  ["fail", { kind: "fail" }],
]);

export const DENO_ASSERTED = table([
  ["Equals StrictEquals", { kind: "equal" }],
  ["NotEquals", { kind: "equal", negated: true }],
  ["StringIncludes ArrayIncludes ObjectMatch", { kind: "contains" }],
  ["Match", { kind: "matches" }],
  ["Throws Rejects", { kind: "throws" }],
]);

/** `toEqual(expect.any(Number))` claims only what the inner matcher does. */
export const ASYMMETRIC = table([
  ["anything", { kind: "nullish", negated: true }],
  ["any", { kind: "type" }],
  ["objectContaining arrayContaining stringContaining", { kind: "contains" }],
  ["stringMatching", { kind: "matches" }],
]);

export const ASYNCHRONOUS =
  /^(resolves|rejects|eventually|poll|rejected|rejectedWith|fulfilled|doesNotReject|isRejected|\w+Async|toMatchFileSnapshot)$/;
