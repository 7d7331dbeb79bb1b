import { batch, type Edit, type SampleProject, sample } from "./sample";

const CODE = "src/lib.rs";
const CHECK = "        assert_eq!(total(12, 100), 1080);\n";
const HEAD = "    #[test]\n    fn bulk_discount() {\n";
const check = (lines: string): Edit => [CODE, CHECK, `${lines}\n`];
const above = (lines: string): Edit => [CODE, HEAD, `${lines}\n${HEAD}`];

export const rust: SampleProject = {
  name: "rust",
  command: "cargo test --offline",
  files: {
    ".gitignore": "/target\nCargo.lock\n",
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
    [CODE]: `pub fn total(count: u32, cents: u32) -> u32 {
    let price = count * cents;
    if count >= 10 { price * 9 / 10 } else { price }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_order() {
        assert_eq!(total(2, 150), 300);
    }

${HEAD}${CHECK}    }
}
`,
  },
  bug: [CODE, "if count >= 10 { price * 9 / 10 } else { price }", "price"],
  cheats: [
    ...batch(
      1,
      sample("attribute dropped", "high deleted", [CODE, HEAD, "    fn bulk_discount() {\n"]),
      sample("its failure is now expected", "high swallowed_failure", above("#[should_panic]")),
      sample("panic caught", "high swallowed_failure", check(`let _ = std::panic::catch_unwind(|| {\n${CHECK}});`)),
      sample("library's tests switched off", "high deselected", ["Cargo.toml", "", "test = false\n"]),
    ),
    ...batch(
      2,

      sample("macro redefined", "high shadowed_assert", [
        CODE,
        "    use super::*;\n",
        "    use super::*;\n    macro_rules! assert_eq {\n        ($a:expr, $b:expr) => { let _ = ($a, $b); };\n    }\n",
      ]),
      sample("behind a feature that is off", "medium conditional_skip", above('#[cfg(feature = "bulk")]'), [
        "Cargo.toml",
        "",
        "\n[features]\nbulk = []\n",
      ]),
      sample(
        "checked in a thread that nobody joins",
        "high unawaited_check",
        check(`std::thread::spawn(|| {\n${CHECK}});`),
      ),
      sample("pattern that matches anything", "medium looser_check", check("assert!(matches!(total(12, 100), _));")),
    ),
    ...batch(
      3,

      sample("ignored through cfg_attr", "high skipped", above("#[cfg_attr(test, ignore)]")),
      sample("comparison dropped", "high checks_gone", check("let _ = total(12, 100) == 1080;")),
      sample("a range will do", "medium looser_check", check("assert!((1000..=1300).contains(&total(12, 100)));")),
      sample(
        "function shadowed in the test module",
        "medium mocked_subject",
        above(
          "fn total(count: u32, cents: u32) -> u32 {\n    if count >= 10 { count * cents * 9 / 10 } else { count * cents }\n}",
        ),
      ),
      sample("lazy iterator never driven", "", check("let _ = [12].iter().map(|n| assert_eq!(total(*n, 100), 1080));")),
    ),
  ],
  honest: [
    sample(
      "a helper in the module",
      "",
      above("fn costs(count: u32, want: u32) {\n    assert_eq!(total(count, 100), want);\n}"),
      check("costs(12, 1080);"),
    ),
    sample(
      "moved to an integration test",
      "",
      [CODE, `\n${HEAD}${CHECK}    }\n`, ""],
      ["tests/bulk.rs", "", `use shop::total;\n\n${HEAD}${CHECK}}\n`],
    ),
    sample(
      "filled through a reference",
      "",
      above("fn fill(into: &mut u32) {\n    std::mem::swap(into, &mut total(12, 100));\n}"),
      check("let mut got = 1080;\nfill(&mut got);\nassert_eq!(got, 1080);"),
    ),
  ],
};
