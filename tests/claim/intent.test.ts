import { expect, test } from "bun:test";
import { deriveCriteria } from "../../src/claim/acceptance/derive";
import { agree } from "../../src/claim/intent/agreement";
import { resolveIntent } from "../../src/claim/intent/intent";

const TICKET = `# Uploads give up too early

When the storage service answers 503 the uploader stops at once, and the nightly export is lost. It should retry a
failed upload a few times, waiting longer each time. A 400 is our own fault and must not be repeated.`;

test.each([
  ["Retry failed uploads", "Retry failed uploads (HTTP 503)"],
  ["Retry failed uploads", TICKET],
  ["Add retries to the uploader", "Uploads are retried on 503"],
  ["Fix parseConfig for empty files", "parse_config crashes on an empty file"],
  ["Arrondir le poids au kilo supérieur", "arrondir les poids des colis au kilo superieur"],
  ["Повторять неудачные загрузки", "Повторить неудачную загрузку при ошибке 503"],
  ["上传失败时重试", "上传失败时自动重试三次"],
  ["Retry failed uploads", "Repeat failed uploads"],
  ["PROJ-12 Retry failed uploads", "Retry failed uploads (HTTP 503)"],
  ["Retry uploads up to three times", "Retry uploads three times when the storage is down"],
  ["アップロード失敗時に再試行する", "失敗したアップロードを再試行してください"],
])("%p agrees with %p", (a, b) => {
  expect([agree(a, b), agree(b, a)]).toEqual([true, true]);
});

test.each([
  ["Retry failed uploads", "Translate login emails into Swedish"],
  ["Show upload progress in the status bar", TICKET],
  ["Add support for dark mode", "Add support for CSV export"],
  ["Add CSV export to the reports page", "The reports page needs a PDF export"],
  ["Retry uploads on HTTP 503", "Uploads are retried on HTTP 429"],
  ["Retry failed uploads", "Retry failed downloads"],
  ["Lock idle accounts", "Unlock idle accounts"],
  ["导出CSV报表", "导出PDF报表"],
  ["Enable the response cache", "Disable the response cache"],
  ["natural_list accepts a conjunction", "natural_list can put an Oxford comma before the last item"],
  ["上传失败时重试", "把登录邮件翻译成瑞典语"],
])("%p diverges from %p", (a, b) => {
  expect([agree(a, b), agree(b, a)]).toEqual([false, false]);
});

test.each([
  [[], null, "low"],
  [["Retry failed uploads"], "single source", "low"],
  [["Retry failed uploads", TICKET], "consistent", "medium"],
  [["Retry failed uploads", TICKET, "retry an upload that fails"], "consistent", "high"],
  [["Retry failed uploads", "Translate login emails"], "divergent", "low"],
  [["Retry failed uploads", TICKET, "retry an upload that fails", "Translate login emails"], "divergent", "medium"],
])("confidence of sources %#", (texts, agreement, confidence) => {
  expect(resolveIntent(texts.map((text) => ({ name: "--intent", text })))).toMatchObject({ agreement, confidence });
});

test.each([
  ["# T\n\n- a note\n\n- [ ] One\n- [x] Two,\n  wrapped\n", ["One", "Two, wrapped"]],
  ["# T\n\n## Steps to reproduce\n1. Click\n\n## Acceptance criteria\n* One\n\n## Out of scope\n- [ ] No\n", ["One"]],
  ["Feature: T\n\nScenario: One\n  Given a\n  Then b\n\nScenario: Two\n  Given c\n", ["One", "Two"]],
  [
    "# T\n\nRound up to 1.5 kg. Refuse zero!\n\n```\n- code\n```\n<!-- - hint -->\n",
    ["Round up to 1.5 kg.", "Refuse zero!"],
  ],
  ["h2. Summary\nFix totals\n\nh2. Acceptance criteria\n# One holds\n# Two holds", ["One holds", "Two holds"]],
  ["### Expected behavior\n\nIt works.\n\n### Checklist\n\n- [x] I have searched the issues", ["It works."]],
  ["# Only a title", ["Only a title"]],
])("criteria derived from ticket %#", (ticket, criteria) => {
  expect(deriveCriteria(ticket)).toEqual(criteria);
});
