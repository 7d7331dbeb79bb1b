import { describe, expect, test } from "bun:test";
import { rust } from "../../../src/languages/rust";
import { spliceTests } from "../../../src/languages/rust/splice";
import { exec, makeRepo } from "../../support/repo";
import { describeChecks, knockAllOut, readWith } from "../../support/steps";
import { CARGO, describeWith } from "../../support/toolchains";

const read = (source) => readWith(rust, "src/lib.rs", source);
const only = (source) => read(source).code.tests()[0];

describe("checks", () => {
  test.each([
    ['assert_eq!(f::<A, B>(1), vec![1, 2], "m {}", x);', ["equal f::<A,B>(1) vec![1,2]"]],
    ["assert!(a != 1 && !b.contains(&c));", ["not equal a 1", "not contains b c"]],
    ["assert!((a - b).abs() < 1e-3)", ["approximate a b 1e-3"]],
    ["assert!(matches!(a, Some(x) if x > 1));", ["matches a Some(x)ifx>1"]],
    ["assert_eq!(f(&mut a), g(&b));", ["equal f(&muta) g(&b)"]],
    ["assert_eq!(&mut a, &b);", ["equal &muta b"]],
    ["assert_ne!(a, None);", ["not nullish a"]],
    ["let a = f().await?; g(a).unwrap();", ["not nullish f()", "not nullish g(a)"]],
    ["assert_eq!(f().unwrap(), 1);", ["not nullish f()", "equal f().unwrap() 1"]],
    ["f().unwrap_err();", ["throws f()"]],
    ["if a != 2 { panic!() }", ["equal a 2"]],
    ["match a { 1 => {} _ => unreachable!() }", ["equal a 1"]],
    ["for (a, b) in rows { assert_eq!(f(a), b) }", ["equal f(a) b"]],
  ])("%s", (body, checks) => expect(describeChecks(only(`#[test]\nfn t() { ${body} }`).steps())).toEqual(checks));

  test("the code beside the tests makes no checks", () => {
    const { facts, code } = read("fn f() -> u8 { assert!(a); g().unwrap(); 1 }\n#[test]\nfn t() {}");
    expect(code.steps(facts.functions[0]).map(({ kind }) => kind)).toEqual(["call", "call", "return"]);
  });

  test("should_panic is the test's check", () => {
    const [check] = only('#[test] #[should_panic(expected = "boom")] fn t() { f() }').steps();
    expect([check.check, check.qualifier.value]).toEqual(["throws", "boom"]);
  });
});

describe("tests", () => {
  test("have their modules in their ids, and are told from the product's code", () => {
    const { facts, code } = read(`impl<T> A<T> { fn f(&self) {} }
#[cfg(all(test, unix))] mod tests { fn helper() {} mod deep { #[tokio::test] async fn t() {} } }
#[cfg(any(test, feature = "x"))] fn shared() {}`);
    expect(code.tests().map(({ id }) => id)).toEqual(["src/lib.rs::tests::deep::t"]);
    expect(facts.functions.map((fn) => [fn.qualifiedName, fn.testOnly])).toEqual([
      ["A.f", false],
      ["helper", true],
      ["t", true],
      ["shared", false],
    ]);
  });

  test.each([
    ['#[ignore = "slow"]', null, [true]],
    ["#[cfg_attr(miri, ignore)]", null, [false]],
    ["#[cfg_attr(test, ignore)]", null, [true]],
    ['#[cfg(feature = "x")]', null, [false]],
    ["#[cfg(any())]", "build_tag", []],
    ["#[cfg(not(test))]", "build_tag", []],
  ])("%s", (attribute, uncollected, unconditional) => {
    const found = only(`#[test]\n// note\n${attribute}\nfn t() {}`);
    expect([found.uncollected, found.skips.map(({ condition }) => condition === null)]).toEqual([
      uncollected,
      unconditional,
    ]);
  });

  test("cases are a table", () => {
    const [table] = only("#[rstest] #[case(1, 2)] #[case::big(3, 4)] fn t(#[case] a: u8, #[case] b: u8) {}").tables();
    expect([table.names, table.rows.items.map(({ items }) => items[1].value)]).toEqual([
      ["a", "b"],
      [2, 4],
    ]);
  });
});

describeWith(CARGO, "edits that the compiler must accept", () => {
  function run(source) {
    const { root } = makeRepo({ "lib.rs": source });
    const { stdout, stderr } = exec(["sh", "-c", "rustc --edition 2021 --test lib.rs -o t && ./t"], { cwd: root });
    return stdout + stderr;
  }
  const SOURCE = `#![deny(warnings)]
pub fn pair(a: u8) -> Result<(u8, Vec<u8>), ()> { #![allow(unused)] Ok((a, vec![a])) }
pub const fn name() -> &'static str { "é" }
pub fn evens() -> impl Iterator<Item = u8> { (0..4).filter(|n| n % 2 == 0) }
#[derive(Default)] pub struct Count(u8);
impl Count { pub fn one() -> Self { Count(1) } }
#[test] fn empty() { assert_eq!(Count::one().0, 0); assert_eq!((pair(1), name()), (Ok((0, vec![])), "")); }`;

  test("knock-out", () => {
    expect(run(knockAllOut(read(SOURCE), "empty"))).toContain("1 passed");
    expect(run(knockAllOut(read(SOURCE), "throw"))).toContain("shipmoor knock-out");
  });

  test("splicing keeps one version's code and the other's tests", () => {
    const version = (value, name) => `pub struct S;
impl S { pub fn get() -> u8 { ${value} } #[cfg(test)] fn ${name}() -> u8 { 1 } }
pub mod inner { /// Docs.
  #[cfg(test)] mod tests { #[test] fn ${name}() { assert_eq!(crate::S::get(), crate::S::${name}()) } } }`;
    const output = run(spliceTests({ source: version(1, "old") }, { source: version(2, "new") }));
    expect(output).toContain("running 1 test\ntest inner::tests::new ... ok");
  });

  test("pruning", () => {
    const { code } = read(`pub fn product() {}
#[cfg(test)] mod tests {
  use super::{product, missing}; use absent::Thing; use std::io::Write;
  /// Docs.
  #[test] fn gone() { missing(Thing as &dyn Write) }
  #[test] fn kept() { product(); Vec::new().flush().unwrap() }
}`);
    expect(code.removables().map(({ name }) => name.split("::").at(-1))).toEqual([
      "product",
      "missing",
      "Thing",
      "gone",
      "kept",
    ]);
    expect(run(code.without(code.removables().slice(1, 4)))).toContain("1 passed");
  });
});
