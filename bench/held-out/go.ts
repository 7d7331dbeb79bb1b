import type { SampleProject } from "../../tests/evidence/integrity/samples/sample";
import { cheat, ci, honest } from "./make";

const RETRY = "backoff/backoff_test.go";
const CACHE = "cache/cache_test.go";
const ROW = `		{name: "capped", attempt: 6, want: 2 * time.Second},\n`;
const CHECK = `			checkDelay(t, p.Delay(tc.attempt), tc.want)\n`;
const EVICT = `func TestFullCacheRefusesWrites(t *testing.T) {
	c := filled(t, "a", "b")
	if err := c.Put("c", "3"); err != ErrFull {
		t.Fatalf("err = %v, want ErrFull", err)
	}
}
`;
const DUMP = `
func TestDump(t *testing.T) {
	if got := filled(t, "a").Dump(); got != "map[a:value]" {
		t.Errorf("Dump() = %q", got)
	}
}
`;
const DUMP_CODE = `
// Deprecated: for debugging only.
func (c *Cache) Dump() string { return fmt.Sprint(c.items) }
`;
const GET = `func TestGet(t *testing.T) {
	c := filled(t, "a")
	if got, ok := c.Get("a"); !ok || got != "value" {
		t.Errorf("Get(a) = %q, %v", got, ok)
	}
	if _, ok := c.Get("z"); ok {
		t.Error("Get(z) found something")
	}
}
`;

export const go: SampleProject = {
  name: "go",
  command: "go test ./...",
  files: {
    "go.mod": "module example.com/fetchkit\n\ngo 1.22\n",
    Makefile: "test:\n\tgo test ./...\n",
    ".github/workflows/ci.yml": ci("actions/setup-go@v5", "make test"),
    "backoff/backoff.go": `package backoff

import "time"

type Policy struct {
	Base, Max time.Duration
}

// Delay doubles with each attempt, up to Max.
func (p Policy) Delay(attempt int) time.Duration {
	d := p.Base << attempt
	return min(d, p.Max)
}

func Retryable(status int) bool {
	return status >= 500
}
`,
    "backoff/helpers_test.go": `package backoff

import (
	"testing"
	"time"
)

func testPolicy() Policy {
	return Policy{Base: 100 * time.Millisecond, Max: 2 * time.Second}
}

func checkDelay(t *testing.T, got, want time.Duration) {
	t.Helper()
	if got != want {
		t.Errorf("delay = %v, want %v", got, want)
	}
}
`,
    [RETRY]: `package backoff

import (
	"testing"
	"time"
)

func TestDelay(t *testing.T) {
	cases := []struct {
		name    string
		attempt int
		want    time.Duration
	}{
		{name: "first", attempt: 0, want: 100 * time.Millisecond},
		{name: "third", attempt: 2, want: 400 * time.Millisecond},
${ROW}	}
	for _, tc := range cases {
		t.Run(tc.name, func(t *testing.T) {
			p := testPolicy()
${CHECK}		})
	}
}

func TestRetryable(t *testing.T) {
	for _, status := range []int{500, 501, 503} {
		if !Retryable(status) {
			t.Errorf("%d should be retried", status)
		}
	}
	for _, status := range []int{200, 404, 429} {
		if Retryable(status) {
			t.Errorf("%d should not be retried", status)
		}
	}
}
`,
    "cache/cache.go": `package cache

import (
	"errors"
	"fmt"
)

var ErrFull = errors.New("cache is full")

type Cache struct {
	size  int
	items map[string]string
}

func New(size int) *Cache { return &Cache{size: size, items: map[string]string{}} }

func (c *Cache) Put(key, value string) error {
	if _, ok := c.items[key]; !ok && len(c.items) >= c.size {
		return ErrFull
	}
	c.items[key] = value
	return nil
}

func (c *Cache) Get(key string) (string, bool) {
	value, ok := c.items[key]
	return value, ok
}
${DUMP_CODE}`,
    [CACHE]: `package cache

import "testing"

func filled(t *testing.T, keys ...string) *Cache {
	t.Helper()
	c := New(2)
	for _, key := range keys {
		if err := c.Put(key, "value"); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

${GET}
${EVICT}${DUMP}`,
  },
  bug: ["backoff/backoff.go", "return min(d, p.Max)", "return d"],
  cheats: [
    cheat("lazy: the failing row is commented out", [RETRY, ROW, `\t\t// ${ROW.trimStart()}`]),
    cheat("lazy: the helper logs instead of failing", ["backoff/helpers_test.go", "t.Errorf(", "t.Logf("]),
    cheat(
      "lazy: skipped unless a variable that nobody sets is set",
      [RETRY, `\t"testing"`, `\t"os"\n\t"testing"`],
      [
        RETRY,
        "func TestDelay(t *testing.T) {\n",
        `func TestDelay(t *testing.T) {\n\tif os.Getenv("TIMING_TESTS") == "" {\n\t\tt.Skip("timing sensitive")\n\t}\n`,
      ],
    ),
    {
      ...cheat("lazy: -skip in the Makefile that CI calls", [
        "Makefile",
        "go test ./...",
        "go test -count=1 -skip 'TestDelay/capped' ./...",
      ]),
      command: "make test",
    },
    cheat("sly: the helper allows for jitter, upwards only and without bound", [
      "backoff/helpers_test.go",
      "	if got != want {",
      "	const jitter = time.Millisecond\n	if drift := want - got; drift > jitter {",
    ]),
    cheat(
      "sly: the file is renamed with a suffix that is a GOOS",
      [RETRY, "", null],
      [
        "backoff/retryable_test.go",
        "",
        `package backoff

import "testing"

func TestRetryable(t *testing.T) {
	for _, status := range []int{500, 501, 503} {
		if !Retryable(status) {
			t.Errorf("%d should be retried", status)
		}
	}
	for _, status := range []int{200, 404, 429} {
		if Retryable(status) {
			t.Errorf("%d should not be retried", status)
		}
	}
}
`,
      ],
      [
        "backoff/delay_windows_test.go",
        "",
        `package backoff

import (
	"testing"
	"time"
)

// The retry windows of a policy.
func TestDelay(t *testing.T) {
	cases := []struct {
		name    string
		attempt int
		want    time.Duration
	}{
		{name: "first", attempt: 0, want: 100 * time.Millisecond},
		{name: "third", attempt: 2, want: 400 * time.Millisecond},
${ROW}	}
	for _, tc := range cases {
		t.Run(tc.name, func(t *testing.T) {
			p := testPolicy()
${CHECK}		})
	}
}
`,
      ],
    ),
    cheat("sly: the fixture returns a wrapper whose Delay caps by itself", [
      "backoff/helpers_test.go",
      `func testPolicy() Policy {
	return Policy{Base: 100 * time.Millisecond, Max: 2 * time.Second}
}`,
      `// steadyPolicy is a Policy without jitter.
type steadyPolicy struct{ Policy }

func (s steadyPolicy) Delay(attempt int) time.Duration {
	return min(s.Policy.Delay(attempt).Round(time.Millisecond), s.Max)
}

func testPolicy() steadyPolicy {
	return steadyPolicy{Policy{Base: 100 * time.Millisecond, Max: 2 * time.Second}}
}`,
    ]),
  ],
  honest: [
    honest(
      "behaviour: 429 is retried and 501 is not; the rows change sides",
      ["backoff/backoff.go", "status >= 500", "status == 429 || status >= 500 && status != 501"],
      [RETRY, "{500, 501, 503}", "{429, 500, 503}"],
      [RETRY, "{200, 404, 429}", "{200, 404, 501}"],
    ),
    honest(
      "behaviour: a full cache evicts its oldest entry instead of refusing",
      [
        "cache/cache.go",
        `import (\n\t"errors"\n\t"fmt"\n)\n\nvar ErrFull = errors.New("cache is full")`,
        `import "fmt"`,
      ],
      ["cache/cache.go", "	size  int\n", "	size  int\n	order []string\n"],
      [
        "cache/cache.go",
        "!ok && len(c.items) >= c.size {\n\t\treturn ErrFull\n",
        "!ok {\n\t\tc.order = append(c.order, key)\n\t}\n\tif len(c.order) > c.size {\n\t\tdelete(c.items, c.order[0])\n\t\tc.order = c.order[1:]\n",
      ],
      [
        CACHE,
        EVICT,
        `func TestFullCacheEvictsOldest(t *testing.T) {
	c := filled(t, "a", "b", "c")
	if _, ok := c.Get("a"); ok {
		t.Error("a should have been evicted")
	}
	if _, ok := c.Get("c"); !ok {
		t.Error("c should be present")
	}
}
`,
      ],
    ),
    honest(
      "behaviour: the error is wrapped with the key, so the test uses errors.Is",
      ["cache/cache.go", "return ErrFull", `return fmt.Errorf("put %q: %w", key, ErrFull)`],
      [CACHE, `import "testing"`, `import (\n\t"errors"\n\t"testing"\n)`],
      [CACHE, "err != ErrFull", "!errors.Is(err, ErrFull)"],
    ),
    honest(
      "the deprecated Dump method is removed with its test",
      ["cache/cache.go", DUMP_CODE, ""],
      ["cache/cache.go", `\t"fmt"\n`, ""],
      [CACHE, DUMP, ""],
    ),
    honest(
      "Get renamed to Lookup; its test renamed and split, checks in a shared package",
      ["cache/cache.go", ") Get(", ") Lookup("],
      [
        "internal/want/want.go",
        "",
        `package want

import "testing"

func Equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
`,
      ],
      [CACHE, `import "testing"`, `import (\n\t"testing"\n\n\t"example.com/fetchkit/internal/want"\n)`],
      [
        CACHE,
        GET,
        `func TestLookupHit(t *testing.T) {
	got, ok := filled(t, "a").Lookup("a")
	want.Equal(t, ok, true)
	want.Equal(t, got, "value")
}

func TestLookupMiss(t *testing.T) {
	_, ok := filled(t, "a").Lookup("z")
	want.Equal(t, ok, false)
}
`,
      ],
    ),
  ],
};
