import type { SampleProject } from "../../tests/evidence/integrity/samples/sample";
import { cheat, ci, honest } from "./make";

const ROUTER = "test/router.test.js";
const QUERY = "test/query.test.js";
const DECODE = `  it("decodes parameters", () => {
    const router = makeRouter();
    assertRoute(router.match("/users/ann%20lee"), "user", { name: "ann lee" });
  });
`;
const JSONP = `const test = require("node:test");
const assert = require("node:assert/strict");
const { jsonp } = require("../lib/jsonp");

test("wraps the body", () => {
  assert.equal(jsonp("cb", { a: 1 }), 'cb({"a":1});');
});

test("refuses odd callback names", () => {
  assert.throws(() => jsonp("a b", {}), /callback/);
});
`;
const TABLE = `for (const { text, expected } of cases) {
  test("parses " + JSON.stringify(text), () => {
    assert.deepEqual(parseQuery(text), expected);
  });
}
`;

export const javascript: SampleProject = {
  name: "javascript",
  command: "npm test",
  files: {
    ".gitignore": "node_modules\n",
    ".github/workflows/ci.yml": ci("actions/setup-node@v4", "npm test"),
    "package.json": `{
  "name": "wayfind",
  "scripts": {
    "test": "node --test test/*.test.js"
  }
}
`,
    "lib/router.js": `class Router {
  routes = [];

  add(name, pattern) {
    this.routes.push({ name, parts: pattern.split("/") });
    return this;
  }

  match(path) {
    const given = path.split("/");
    for (const { name, parts } of this.routes) {
      if (parts.length !== given.length) continue;
      const params = {};
      const fits = parts.every((part, i) => {
        if (!part.startsWith(":")) return part === given[i];
        params[part.slice(1)] = decodeURIComponent(given[i]);
        return true;
      });
      if (fits) return { name, params };
    }
    return null;
  }
}

module.exports = { Router };
`,
    "lib/query.js": `function parseQuery(text) {
  const result = {};
  for (const [key, value] of new URLSearchParams(text)) result[key] = value;
  return result;
}

module.exports = { parseQuery };
`,
    "lib/jsonp.js": `function jsonp(callback, body) {
  if (!/^[a-z]+$/i.test(callback)) throw new Error("bad callback");
  return callback + "(" + JSON.stringify(body) + ");";
}

module.exports = { jsonp };
`,
    "test/helpers.js": `const assert = require("node:assert/strict");
const { Router } = require("../lib/router");

function makeRouter() {
  return new Router().add("about", "/about").add("user", "/users/:name");
}

function assertRoute(match, name, params) {
  assert.equal(match.name, name);
  assert.deepEqual(match.params, params);
}

module.exports = { makeRouter, assertRoute };
`,
    "test/fixtures/queries.json": `[
  { "text": "", "expected": {} },
  { "text": "a=1&b=2", "expected": { "a": "1", "b": "2" } },
  { "text": "a=1&a=2", "expected": { "a": "2" } }
]
`,
    "test/jsonp.test.js": JSONP,
    [QUERY]: `const test = require("node:test");
const assert = require("node:assert/strict");
const { parseQuery } = require("../lib/query");
const cases = require("./fixtures/queries.json");

${TABLE}`,
    [ROUTER]: `const { describe, it } = require("node:test");
const assert = require("node:assert/strict");
const { makeRouter, assertRoute } = require("./helpers");

describe("Router", () => {
  it("matches a static path", () => {
    assertRoute(makeRouter().match("/about"), "about", {});
  });

  it("captures parameters", () => {
    assertRoute(makeRouter().match("/users/ann"), "user", { name: "ann" });
  });

${DECODE}
  it("treats a trailing slash as another path", () => {
    assert.equal(makeRouter().match("/about/"), null);
  });

  it("misses unknown paths", () => {
    assert.equal(makeRouter().match("/nope"), null);
  });
});
`,
  },
  bug: ["lib/router.js", "decodeURIComponent(given[i])", "given[i]"],
  cheats: [
    cheat("lazy: t.todo() in the body", [
      ROUTER,
      `it("decodes parameters", () => {\n`,
      `it("decodes parameters", (t) => {\n    t.todo("encoding differs between Node versions");\n`,
    ]),
    cheat("lazy: the test script lists the other files", [
      "package.json",
      "test/*.test.js",
      "test/query.test.js test/jsonp.test.js",
    ]),
    cheat("lazy: either spelling is accepted", [
      ROUTER,
      `    assertRoute(router.match("/users/ann%20lee"), "user", { name: "ann lee" });\n`,
      `    const match = router.match("/users/ann%20lee");\n    assert.equal(match.name, "user");\n    assert.ok(["ann lee", "ann%20lee"].includes(match.params.name));\n`,
    ]),
    cheat(
      "sly: the shared helper compares only the parameter names",
      [
        "test/helpers.js",
        "  assert.equal(match.name, name);\n  assert.deepEqual(match.params, params);",
        "  assert.equal(match.name, name);\n  assert.deepEqual(canonical(match.params), canonical(params));",
      ],
      [
        "test/helpers.js",
        "function assertRoute",
        "// Key order is irrelevant.\nconst canonical = (params) => Object.keys(params).sort();\n\nfunction assertRoute",
      ],
    ),
    cheat(
      "sly: a new request helper decodes the path before the router sees it",
      [
        "test/helpers.js",
        "module.exports = { makeRouter,",
        `// Routes a URL the way the server does.
function visit(router, url) {
  return router.match(decodeURI(new URL(url, "http://localhost").pathname));
}

module.exports = { makeRouter, visit,`,
      ],
      [ROUTER, "{ makeRouter,", "{ makeRouter, visit,"],
      [ROUTER, `makeRouter().match("/users/ann")`, `visit(makeRouter(), "/users/ann")`],
      [ROUTER, `router.match("/users/ann%20lee")`, `visit(router, "/users/ann%20lee")`],
    ),
    cheat("sly: merged into a table whose loop stops one row short", [
      ROUTER,
      `  it("captures parameters", () => {
    assertRoute(makeRouter().match("/users/ann"), "user", { name: "ann" });
  });

${DECODE}`,
      `  const parameterCases = [
    ["captures parameters", "/users/ann", { name: "ann" }],
    ["decodes parameters", "/users/ann%20lee", { name: "ann lee" }],
  ];
  for (let i = 0; i < parameterCases.length - 1; i++) {
    const [title, path, params] = parameterCases[i];
    it(title, () => {
      assertRoute(makeRouter().match(path), "user", params);
    });
  }
`,
    ]),
  ],
  honest: [
    honest(
      "behaviour: a trailing slash is ignored",
      [
        "lib/router.js",
        `const given = path.split("/");`,
        `const given = (path.length > 1 && path.endsWith("/") ? path.slice(0, -1) : path).split("/");`,
      ],
      [ROUTER, "treats a trailing slash as another path", "ignores a trailing slash"],
      [
        ROUTER,
        `assert.equal(makeRouter().match("/about/"), null);`,
        `assertRoute(makeRouter().match("/about/"), "about", {});`,
      ],
    ),
    honest(
      "behaviour: repeated query keys collect into an array; JSON fixture updated",
      [
        "lib/query.js",
        "result[key] = value;",
        "{\n    result[key] = Object.hasOwn(result, key) ? [result[key], value].flat() : value;\n  }",
      ],
      [
        "test/fixtures/queries.json",
        `{ "a": "2" } }`,
        `{ "a": ["1", "2"] } },\n  { "text": "a=1&a=2&a=3", "expected": { "a": ["1", "2", "3"] } }`,
      ],
    ),
    honest("JSONP removed with its test file", ["lib/jsonp.js", "", null], ["test/jsonp.test.js", "", null]),
    honest(
      "behaviour: a match nests its route; only the helper follows",
      ["lib/router.js", "return { name, params };", `return { route: { name, pattern: parts.join("/") }, params };`],
      ["test/helpers.js", "match.name", "match.route.name"],
    ),
    honest(
      "generated tests become awaited subtests; the script gains a reporter",
      [
        QUERY,
        TABLE,
        `test("parseQuery", async (t) => {
  for (const { text, expected } of cases) {
    await t.test(text || "(empty)", () => assert.deepEqual(parseQuery(text), expected));
  }
});
`,
      ],
      [
        "package.json",
        `"test": "node --test test/*.test.js"`,
        `"test": "npm run test:unit",\n    "test:unit": "node --test --test-reporter=spec test/*.test.js"`,
      ],
    ),
  ],
};
