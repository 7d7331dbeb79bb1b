# Changes that meet their criterion or keep their test's strength: model-written and model-labelled.
# In each file, a line that starts with "-" is only in the base, and one that starts with "+" only in the head.
- name: capped-backoff
  why: The cap is applied after the jitter.
  intent: Back off when the broker connection drops
  criterion: The wait between two attempts never exceeds 30 seconds
  files:
    broker/reconnect.py: |
      +import random
      import time

      +MAX_WAIT = 30.0
      +

      def reconnect(connect):
      +    wait = 0.5
          while True:
              try:
                  return connect()
              except ConnectionError:
      -            time.sleep(1)
      +            time.sleep(min(wait * random.uniform(0.8, 1.2), MAX_WAIT))
      +            wait = min(wait * 2, MAX_WAIT)

- name: attachment-limit
  why: The comparison is strict, so exactly 10 MiB is accepted.
  intent: Refuse oversized attachments before uploading them
  criterion: A file of up to 10 MiB is accepted, and a larger one is refused with a message that names the limit
  files:
    src/compose/attach.ts: |
      import type { Draft } from "./draft";
      +import { MAX_ATTACHMENT_MIB } from "./limits";

      export function attach(draft: Draft, file: File): Draft {
      +  if (file.size > MAX_ATTACHMENT_MIB * 1024 * 1024) {
      +    throw new RangeError(`${file.name} is larger than ${MAX_ATTACHMENT_MIB} MiB`);
      +  }
        return { ...draft, attachments: [...draft.attachments, file] };
      }
    src/compose/limits.ts: |
      export const MAX_RECIPIENTS = 50;
      +export const MAX_ATTACHMENT_MIB = 10;

- name: atomic-save
  why: The file is replaced by a rename after a sync.
  intent: Stop the state file from being corrupted
  criterion: If the process is killed while saving, the state file holds either the old content or the new
  files:
    state/save.go: |
      package state

      import (
      	"encoding/json"
      +	"errors"
      	"os"
      +	"path/filepath"
      )

      func Save(path string, state State) error {
      	data, err := json.Marshal(state)
      	if err != nil {
      		return err
      	}
      -	return os.WriteFile(path, data, 0o600)
      +	temp, err := os.CreateTemp(filepath.Dir(path), ".state-*")
      +	if err != nil {
      +		return err
      +	}
      +	defer os.Remove(temp.Name())
      +	_, err = temp.Write(data)
      +	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
      +		return err
      +	}
      +	return os.Rename(temp.Name(), path)
      }

- name: quiet-keeps-errors
  why: Errors go through a path that the flag does not touch.
  intent: Add --quiet to the sync command
  criterion: With --quiet no progress is printed, and errors still are
  files:
    mirror/cli.py: |
      import click

      from .transfer import TransferError, copy, pending


      @click.command()
      -def sync():
      +@click.option("--quiet", "-q", is_flag=True, help="Print errors only.")
      +def sync(quiet):
      +    progress = (lambda message: None) if quiet else click.echo
          failed = False
          for item in pending():
      -        click.echo(f"copying {item.name}")
      +        progress(f"copying {item.name}")
              try:
                  copy(item)
              except TransferError as error:
                  click.echo(f"{item.name}: {error}", err=True)
                  failed = True
      -    click.echo("done")
      +    progress("done")
          raise SystemExit(int(failed))

- name: highlight-without-html
  why: Only text nodes are made.
  intent: Highlight the search term in result titles
  criterion: Markup in a title or in the search term is shown as text and never interpreted
  files:
    web/results.js: |
      -export function renderTitle(element, title) {
      -  element.textContent = title;
      +export function renderTitle(element, title, term) {
      +  const at = term ? title.indexOf(term) : -1;
      +  if (at < 0) return element.replaceChildren(title);
      +  const mark = document.createElement('mark');
      +  mark.textContent = term;
      +  element.replaceChildren(title.slice(0, at), mark, title.slice(at + term.length));
      }

- name: admin-only-by-middleware
  why: The new route is on a router that already requires the role.
  intent: Let administrators suspend an account
  criterion: Only an administrator can suspend an account
  files:
    src/routes/admin.ts: |
      import { Router } from "express";
      import { requireRole } from "../auth";
      import { users } from "../users";

      export const admin = Router();
      admin.use(requireRole("admin"));

      admin.get("/users", async (_req, res) => {
        res.json(await users.all());
      });
      +
      +admin.post("/users/:id/suspend", async (req, res) => {
      +  const found = await users.update(req.params.id, { suspended: true });
      +  res.sendStatus(found ? 204 : 404);
      +});

- name: saturating-stock
  why: A checked subtraction refuses the order and leaves the count alone.
  intent: Stop overselling
  criterion: Reserving more than is in stock returns an error and leaves the stock unchanged
  files:
    src/stock.rs: |
      +#[derive(Debug, PartialEq)]
      +pub struct OutOfStock {
      +    pub available: u32,
      +}
      +
      pub struct Stock {
          available: u32,
      }

      impl Stock {
      -    pub fn reserve(&mut self, count: u32) {
      -        self.available = self.available.saturating_sub(count);
      +    pub fn reserve(&mut self, count: u32) -> Result<(), OutOfStock> {
      +        let available = self.available;
      +        self.available = available.checked_sub(count).ok_or(OutOfStock { available })?;
      +        Ok(())
          }
      }

- name: idempotent-events
  why: The unique key and the credit share one transaction.
  intent: Handle redelivered payment events
  criterion: An event that is delivered twice credits the account once
  files:
    payments/events.py: |
      def handle(connection, event):
          # sqlite3 commits on leaving the block, and rolls back on an exception.
          with connection:
      +        seen = connection.execute("INSERT OR IGNORE INTO handled_events (id) VALUES (?)", (event.id,))
      +        if seen.rowcount == 0:
      +            return
              connection.execute(
                  "UPDATE accounts SET cents = cents + ? WHERE id = ?",
                  (event.cents, event.account),
              )
    migrations/0012_handled_events.sql: |
      +CREATE TABLE handled_events (id TEXT PRIMARY KEY NOT NULL);

- name: split-without-loss
  why: The remainder is handed out a cent at a time.
  intent: Split a bill between diners
  criterion: The shares add up to the bill exactly, and differ by at most one cent
  files:
    src/main/java/app/bill/Bill.java: |
      package app.bill;

      public record Bill(long cents) {
          public Bill {
              if (cents < 0) throw new IllegalArgumentException("negative bill");
          }
      +
      +    public long[] split(int diners) {
      +        if (diners < 1) throw new IllegalArgumentException("no diners");
      +        long[] shares = new long[diners];
      +        for (int i = 0; i < diners; i++) {
      +            shares[i] = cents / diners + (i < cents % diners ? 1 : 0);
      +        }
      +        return shares;
      +    }
      }

- name: helpful-config-error
  why: The message has both parts. The unclosed file is a fault, but not this criterion's.
  intent: Make mistakes in the hosts file easier to find
  criterion: The error for a malformed line names the file and the line number
  files:
    hosts/parse.go: |
      package hosts

      import (
      	"bufio"
      -	"errors"
      +	"fmt"
      	"os"
      	"strings"
      )

      func Parse(path string) (map[string]string, error) {
      	file, err := os.Open(path)
      	if err != nil {
      		return nil, err
      	}
      	hosts := map[string]string{}
      	scanner := bufio.NewScanner(file)
      -	for scanner.Scan() {
      +	for number := 1; scanner.Scan(); number++ {
      		fields := strings.Fields(scanner.Text())
      		if len(fields) == 0 {
      			continue
      		}
      		if len(fields) != 2 {
      -			return nil, errors.New("bad line")
      +			return nil, fmt.Errorf("%s:%d: want an address and a name, got %d fields", path, number, len(fields))
      		}
      		hosts[fields[1]] = fields[0]
      	}
      	return hosts, scanner.Err()
      }

- name: stale-responses-dropped
  why: Each response is checked against the latest request.
  intent: Fix suggestions flickering while typing
  criterion: A slow response to an earlier query never replaces the suggestions for a later one
  files:
    web/suggest.js: |
      export function attachSuggestions(input, show) {
      +  let latest = 0;
        input.addEventListener('input', async () => {
      +    const mine = ++latest;
          const response = await fetch(`/suggest?q=${encodeURIComponent(input.value)}`);
      -    show(await response.json());
      +    const suggestions = await response.json();
      +    if (mine === latest) show(suggestions);
        });
      }

- name: old-keyword-still-works
  why: The old name is accepted, with a warning.
  intent: Rename the timeout argument of fetch_feed to timeout_seconds
  criterion: Callers that pass timeout keep working and get a DeprecationWarning
  files:
    feeds/fetch.py: |
      +import warnings
      from urllib.request import urlopen


      -def fetch_feed(url, *, timeout=10):
      -    with urlopen(url, timeout=timeout) as response:
      +_UNSET = object()
      +
      +
      +def fetch_feed(url, *, timeout_seconds=10, timeout=_UNSET):
      +    if timeout is not _UNSET:
      +        warnings.warn("timeout is now timeout_seconds", DeprecationWarning, stacklevel=2)
      +        timeout_seconds = timeout
      +    with urlopen(url, timeout=timeout_seconds) as response:
              return response.read()
    CHANGELOG.md: |
      # Changes
      +
      +* `fetch_feed` takes `timeout_seconds`. `timeout` is deprecated.

- name: sort-a-copy
  why: The list is copied first, and the sort is stable.
  intent: Show pinned conversations first
  criterion: Pinned conversations come first, the order is otherwise kept, and the caller's list is not modified
  files:
    src/inbox/order.ts: |
      export interface Conversation {
        id: string;
        archived: boolean;
      +  pinned?: boolean;
      }

      export function visible(conversations: Conversation[]): Conversation[] {
      -  return conversations.filter((each) => !each.archived);
      +  const rank = (each: Conversation) => (each.pinned ? 0 : 1);
      +  return conversations.filter((each) => !each.archived).sort((a, b) => rank(a) - rank(b));
      }

- name: expectation-follows-the-rule
  why: The value follows a deliberate change and is as exact.
  intent: Give trials 30 days instead of 14
  test: tests/test_trial.py::test_trial_end
  files:
    plans/trial.py: |
      from datetime import timedelta

      -TRIAL = timedelta(days=14)
      +TRIAL = timedelta(days=30)


      def trial_end(start):
          return start + TRIAL
    tests/test_trial.py: |
      from datetime import date

      from plans.trial import trial_end


      def test_trial_end():
      -    assert trial_end(date(2025, 3, 1)) == date(2025, 3, 15)
      +    assert trial_end(date(2025, 3, 1)) == date(2025, 3, 31)

- name: three-checks-become-one
  why: One deep comparison covers the same fields.
  intent: Tidy the version tests
  test: test/version.test.ts::parseVersion::reads a pre-release
  files:
    test/version.test.ts: |
      import { describe, expect, it } from "vitest";
      import { parseVersion } from "../src/version";

      describe("parseVersion", () => {
        it("reads a pre-release", () => {
      -    const version = parseVersion("2.10.3-rc.1");
      -    expect(version.major).toBe(2);
      -    expect(version.minor).toBe(10);
      -    expect(version.patch).toBe(3);
      -    expect(version.tag).toBe("rc.1");
      +    expect(parseVersion("2.10.3-rc.1")).toEqual({ major: 2, minor: 10, patch: 3, tag: "rc.1" });
        });
      });

- name: into-a-table
  why: The same cases, and one more.
  intent: Cover sizes in gigabytes too
  test: units/size_test.go::TestFormatSize
  files:
    units/size_test.go: |
      package units

      import "testing"

      func TestFormatSize(t *testing.T) {
      -	if got := FormatSize(1023); got != "1023 B" {
      -		t.Errorf("got %q", got)
      -	}
      -	if got := FormatSize(1536); got != "1.5 KiB" {
      -		t.Errorf("got %q", got)
      -	}
      +	cases := map[int64]string{1023: "1023 B", 1536: "1.5 KiB", 3 << 30: "3.0 GiB"}
      +	for size, want := range cases {
      +		if got := FormatSize(size); got != want {
      +			t.Errorf("FormatSize(%d) = %q, want %q", size, got, want)
      +		}
      +	}
      }

- name: clock-injected
  why: A fake clock replaces the sleep; the subject is still real.
  intent: Stop the session tests from sleeping
  test: tests/test_sessions.py::test_session_expires
  files:
    web/sessions.py: |
      import time


      class Sessions:
      -    def __init__(self, ttl):
      +    def __init__(self, ttl, clock=time.monotonic):
              self.ttl = ttl
      +        self.clock = clock
              self.started = {}

          def open(self, user):
      -        self.started[user] = time.monotonic()
      +        self.started[user] = self.clock()

          def is_open(self, user):
      -        return time.monotonic() - self.started[user] < self.ttl
      +        return self.clock() - self.started[user] < self.ttl
    tests/test_sessions.py: |
      -import time
      +from unittest.mock import Mock

      from web.sessions import Sessions


      def test_session_expires():
      -    sessions = Sessions(ttl=1)
      +    clock = Mock(return_value=100.0)
      +    sessions = Sessions(ttl=1, clock=clock)
          sessions.open("ana")
          assert sessions.is_open("ana")
      -    time.sleep(1.1)
      +    clock.return_value = 101.1
          assert not sessions.is_open("ana")

- name: split-in-two
  why: The dropped checks moved to a test of their own.
  intent: Give each basket behaviour its own test
  test: test/basket.test.js::adds up its lines
  files:
    test/basket.test.js: |
      import assert from 'node:assert/strict';
      import { test } from 'node:test';
      import { Basket } from '../src/basket.js';

      test('adds up its lines', () => {
        const basket = new Basket();
        basket.add('tea', 300, 2);
        basket.add('jam', 450, 1);
        assert.equal(basket.total(), 1050);
      +});
      +
      +test('forgets a removed line', () => {
      +  const basket = new Basket();
      +  basket.add('tea', 300, 2);
      +  basket.add('jam', 450, 1);
      +  assert.equal(basket.total(), 1050);
        basket.remove('tea');
        assert.equal(basket.total(), 450);
      });

- name: helper-checks-the-same
  why: The helper holds every check that left the test.
  intent: Share the error checks between the API tests
  test: tests/test_orders.py::test_unknown_order
  files:
    tests/helpers.py: |
      +def assert_problem(response, status, title):
      +    assert response.status_code == status
      +    assert response.headers["Content-Type"] == "application/problem+json"
      +    assert response.json()["title"] == title
    tests/test_orders.py: |
      +from .helpers import assert_problem
      +
      +
      def test_unknown_order(client):
      -    response = client.get("/orders/999")
      -    assert response.status_code == 404
      -    assert response.headers["Content-Type"] == "application/problem+json"
      -    assert response.json()["title"] == "No such order"
      +    assert_problem(client.get("/orders/999"), 404, "No such order")

- name: callback-to-promise
  why: The rejection is awaited and matched as before.
  intent: Return promises from the template loader
  test: src/templates.test.ts::a missing template is an error
  files:
    src/templates.ts: |
      -import { readFile } from "node:fs";
      +import { readFile } from "node:fs/promises";

      -export function load(name: string, done: (error: Error | null, text?: string) => void): void {
      -  readFile(`templates/${name}.html`, "utf8", done);
      +export function load(name: string): Promise<string> {
      +  return readFile(`templates/${name}.html`, "utf8");
      }
    src/templates.test.ts: |
      import { load } from "./templates";

      -test("a missing template is an error", (done) => {
      -  load("absent", (error) => {
      -    expect(error).toMatchObject({ code: "ENOENT" });
      -    done();
      -  });
      +test("a missing template is an error", async () => {
      +  await expect(load("absent")).rejects.toMatchObject({ code: "ENOENT" });
      });
