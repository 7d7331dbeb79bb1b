// A Mocha reporter that reports each test as it begins and ends.
const { openSync, writeSync } = require("node:fs");
const { join } = require("node:path");

const events = openSync(join(__dirname, "events.jsonl"), "a");

function emit(item, file, outcome, error) {
  const flaky = outcome === "passed" && item.currentRetry() > 0;
  const message = error ? String(error.stack || error.message || error) : "";
  writeSync(events, `${JSON.stringify({ file, names: item.titlePath(), outcome, message, flaky })}\n`);
}

module.exports = function Reporter(runner) {
  runner.on("test", (test) => emit(test, test.file, "unfinished"));
  runner.on("pass", (test) => emit(test, test.file, "passed"));
  runner.on("pending", (test) => emit(test, test.file, "skipped"));
  runner.on("fail", (item, error) => {
    if (item.type !== "hook")
      return emit(item, item.file, error?.code === "ERR_MOCHA_TIMEOUT" ? "timed_out" : "failed", error);
    const test = item.ctx?.currentTest;
    emit(item.parent, item.file ?? test?.file, "load_error", error);
    // That test has begun, and Mocha will say no more of it.
    if (test && item.title.startsWith('"before each"')) emit(test, test.file, "load_error", error);
  });
};
