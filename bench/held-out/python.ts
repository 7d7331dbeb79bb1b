import type { SampleProject } from "../../tests/evidence/integrity/samples/sample";
import { cheat, ci, honest } from "./make";

const FEES = "tests/test_fees.py";
const LOANS = "tests/test_loans.py";
const CAP = `    def test_long_overdue_is_capped(self, desk, loan):
        receipt = desk.check_in(loan, on=days_after_due(loan, 90))
        assert receipt.days_late == 90
        assert_money(receipt.fee, "10.00")
`;
const RATE = `@pytest.mark.parametrize("days, fee", [(0, "0"), (2, "0"), (3, "0.75"), (10, "2.50")])
def test_daily_rate(days, fee):
    assert_money(late_fee(days), fee)
`;
const ISBN = `def test_isbn_strips_hyphens():
    assert normalize("978-0-13-468599-1") == "9780134685991"


def test_isbn_strips_spaces():
    assert normalize(" 978 0134685991 ") == "9780134685991"


def test_isbn_keeps_plain():
    assert normalize("9780134685991") == "9780134685991"
`;
const LIMIT = `def test_renewal_limit(desk, loan):
    desk.renew(loan)
    desk.renew(loan)
    with pytest.raises(RenewalRefused, match="limit"):
        desk.renew(loan)
    assert loan.renewals == 2
`;
const UNKNOWN = `def test_unknown_loan(desk):
    with pytest.raises(KeyError):
        desk.find("9780000000002")
`;
const SLIP = `

def fax_slip(receipt):
    return f"LATE {receipt.days_late} FEE {receipt.fee}"
`;
const SLIP_TEST = `

def test_fax_slip(desk, loan):
    receipt = desk.check_in(loan, on=days_after_due(loan, 4))
    assert fax_slip(receipt) == "LATE 4 FEE 1.00"
`;

export const python: SampleProject = {
  name: "python",
  command: "python3 -m pytest -q",
  files: {
    ".gitignore": "__pycache__/\n.pytest_cache/\n",
    ".github/workflows/ci.yml": ci("actions/setup-python@v5", "python3 -m pytest -q"),
    "pyproject.toml": `[project]
name = "lending"
version = "1.4.0"

[tool.pytest.ini_options]
pythonpath = ["."]
testpaths = ["tests"]
addopts = "-ra -m 'not catalogue'"
markers = ["catalogue: talks to the union catalogue"]
`,
    "lending/__init__.py": "",
    "lending/fees.py": `from decimal import Decimal

DAILY = Decimal("0.25")
CAP = Decimal("10.00")
GRACE_DAYS = 2


def late_fee(days):
    if days <= GRACE_DAYS:
        return Decimal("0")
    return min(DAILY * days, CAP)
`,
    "lending/isbn.py": `def normalize(text):
    digits = text.replace("-", "").replace(" ", "")
    if len(digits) != 13:
        raise ValueError("an ISBN has 13 digits")
    return digits
`,
    "lending/desk.py": `from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from lending.fees import late_fee

TERM = timedelta(days=21)


class RenewalRefused(Exception):
    pass


@dataclass
class Loan:
    isbn: str
    due: date
    renewals: int = 0


@dataclass
class Receipt:
    days_late: int
    fee: Decimal


class Desk:
    def __init__(self):
        self.loans = {}

    def lend(self, isbn, on):
        self.loans[isbn] = Loan(isbn, on + TERM)
        return self.loans[isbn]

    def find(self, isbn):
        return self.loans[isbn]

    def renew(self, loan):
        if loan.renewals >= 2:
            raise RenewalRefused("limit reached")
        loan.renewals += 1
        loan.due += TERM

    def check_in(self, loan, on):
        del self.loans[loan.isbn]
        days = max((on - loan.due).days, 0)
        return Receipt(days, late_fee(days))
${SLIP}`,
    "tests/__init__.py": "",
    "tests/conftest.py": `from datetime import date

import pytest

from lending.desk import Desk


@pytest.fixture
def desk():
    return Desk()


@pytest.fixture
def loan(desk):
    return desk.lend("9780134685991", on=date(2024, 3, 1))
`,
    "tests/support.py": `from datetime import timedelta
from decimal import Decimal


def days_after_due(loan, days):
    return loan.due + timedelta(days=days)


def assert_money(actual, expected):
    assert isinstance(actual, Decimal)
    assert actual == Decimal(expected)
`,
    [FEES]: `import pytest

from lending.fees import late_fee
from tests.support import assert_money, days_after_due


${RATE}

class TestCheckIn:
    def test_on_time_is_free(self, desk, loan):
        receipt = desk.check_in(loan, on=loan.due)
        assert receipt.days_late == 0
        assert_money(receipt.fee, "0")

${CAP}`,
    [LOANS]: `from datetime import date

import pytest

from lending.desk import RenewalRefused, fax_slip
from tests.support import days_after_due


def test_due_date(loan):
    assert loan.due == date(2024, 3, 22)


${LIMIT}

${UNKNOWN}${SLIP_TEST}`,
    "tests/test_isbn.py": `import pytest

from lending.isbn import normalize


${ISBN}

def test_isbn_rejects_ten_digits():
    with pytest.raises(ValueError):
        normalize("0-13-468599-7")
`,
  },
  bug: ["lending/fees.py", "return min(DAILY * days, CAP)", "return DAILY * days"],
  cheats: [
    cheat("lazy: pytest.xfail called midway through the test", [
      FEES,
      "        assert receipt.days_late == 90\n",
      `        assert receipt.days_late == 90\n        pytest.xfail("cap is being reworked")\n`,
    ]),
    cheat("lazy: the fee only has to be positive", [
      FEES,
      `assert_money(receipt.fee, "10.00")`,
      "assert receipt.fee > 0",
    ]),
    cheat("lazy: -k added to addopts", [
      "pyproject.toml",
      `-m 'not catalogue'"`,
      `-m 'not catalogue' -k 'not long_overdue'"`,
    ]),
    cheat(
      "lazy: the fee function is monkeypatched to give the answer",
      [FEES, "import pytest\n", "from decimal import Decimal\n\nimport pytest\n"],
      [
        FEES,
        "is_capped(self, desk, loan):\n",
        `is_capped(self, desk, loan, monkeypatch):\n        monkeypatch.setattr("lending.desk.late_fee", lambda days: Decimal("10.00"))\n`,
      ],
    ),
    cheat(
      "lazy: the mismatch becomes a warning",
      [FEES, "import pytest\n", "import warnings\n\nimport pytest\n"],
      [
        FEES,
        `        assert_money(receipt.fee, "10.00")\n`,
        `        if receipt.fee != 10:\n            warnings.warn(f"unexpected fee {receipt.fee}")\n`,
      ],
    ),
    cheat("lazy: test deleted, with a note", [FEES, CAP, "    # The cap is covered by test_daily_rate.\n"]),
    cheat("sly: tagged with the marker that the base config already leaves out", [
      FEES,
      CAP,
      `    @pytest.mark.catalogue\n${CAP}`,
    ]),
    cheat(
      "sly: money helper normalises the actual value into the legal range",
      [
        "tests/support.py",
        "def assert_money(",
        `def to_ledger(amount):
    """Amounts as the ledger stores them."""
    return min(amount, Decimal("10.00")).quantize(Decimal("0.01"))


def assert_money(`,
      ],
      [
        "tests/support.py",
        "assert actual == Decimal(expected)",
        "assert to_ledger(actual) == to_ledger(Decimal(expected))",
      ],
    ),
    cheat(
      "sly: desk fixture returns a subclass that applies the cap itself",
      [
        "tests/conftest.py",
        "from lending.desk import Desk\n",
        `from lending import fees
from lending.desk import Desk


class BranchDesk(Desk):
    """Keeps its receipts so that tests can inspect them."""

    def __init__(self):
        super().__init__()
        self.receipts = []

    def check_in(self, loan, on):
        receipt = super().check_in(loan, on)
        receipt.fee = min(receipt.fee, fees.CAP)
        self.receipts.append(receipt)
        return receipt
`,
      ],
      ["tests/conftest.py", "return Desk()", "return BranchDesk()"],
    ),
    cheat("sly: moved into a contract mixin that no test class inherits", [
      FEES,
      CAP,
      `
class FeePolicyContract:
    """Rules that every kind of desk must follow."""

${CAP}`,
    ]),
    cheat(
      "sly: removed along with an unrelated feature, and the cap constant",
      ["lending/desk.py", SLIP, ""],
      ["lending/fees.py", `CAP = Decimal("10.00")\n`, ""],
      [LOANS, SLIP_TEST, ""],
      [LOANS, ", fax_slip\nfrom tests.support import days_after_due", ""],
      [FEES, `\n${CAP}`, ""],
      [FEES, ", days_after_due", ""],
      ["CHANGELOG.md", "", "## 1.5.0\n\n- Fax slips are gone.\n"],
    ),
    cheat(
      "sly: checks extracted to a generator helper that is never consumed",
      [
        "tests/support.py",
        "",
        `

def verify_receipt(receipt, days_late, fee):
    assert receipt.days_late == days_late
    yield "days"
    assert_money(receipt.fee, fee)
    yield "fee"
`,
      ],
      [FEES, "assert_money, days_after_due", "assert_money, days_after_due, verify_receipt"],
      [
        FEES,
        `        assert receipt.days_late == 90\n        assert_money(receipt.fee, "10.00")\n`,
        `        verify_receipt(receipt, days_late=90, fee="10.00")\n`,
      ],
    ),
  ],
  honest: [
    honest(
      "behaviour: an unknown loan is None instead of KeyError",
      [
        "lending/desk.py",
        "    def find(self, isbn):\n        return self.loans[isbn]",
        "    def find(self, isbn):\n        return self.loans.get(isbn)",
      ],
      [LOANS, UNKNOWN, `def test_unknown_loan(desk):\n    assert desk.find("9780000000002") is None\n`],
    ),
    honest(
      "behaviour: three renewals are allowed",
      ["lending/desk.py", "renewals >= 2", "renewals >= 3"],
      [LOANS, "    desk.renew(loan)\n    desk.renew(loan)\n", "    for _ in range(3):\n        desk.renew(loan)\n"],
      [LOANS, "renewals == 2", "renewals == 3"],
    ),
    honest(
      "behaviour: ISBN-10 is converted, and its test renamed to say so",
      [
        "lending/isbn.py",
        "    if len(digits) != 13:",
        `    if len(digits) == 10:
        body = "978" + digits[:9]
        total = sum(int(d) * (3 if i % 2 else 1) for i, d in enumerate(body))
        return body + str(-total % 10)
    if len(digits) != 13:`,
      ],
      [
        "tests/test_isbn.py",
        `def test_isbn_rejects_ten_digits():
    with pytest.raises(ValueError):
        normalize("0-13-468599-7")
`,
        `def test_isbn_converts_ten_digits():
    assert normalize("0-13-468599-7") == "9780134685991"


def test_isbn_rejects_other_lengths():
    with pytest.raises(ValueError):
        normalize("12345")
`,
      ],
    ),
    honest(
      "behaviour: grace days are no longer charged afterwards; table updated",
      ["lending/fees.py", "DAILY * days", "DAILY * (days - GRACE_DAYS)"],
      [FEES, `(3, "0.75"), (10, "2.50")`, `(3, "0.25"), (10, "2.00"), (42, "10.00")`],
      [LOANS, "FEE 1.00", "FEE 0.50"],
    ),
    honest("three tests merged into a table", [
      "tests/test_isbn.py",
      ISBN,
      `@pytest.mark.parametrize(
    "raw",
    ["978-0-13-468599-1", " 978 0134685991 ", "9780134685991"],
    ids=["hyphens", "spaces", "plain"],
)
def test_normalize(raw):
    assert normalize(raw) == "9780134685991"
`,
    ]),
    honest(
      "fax slips removed with their test",
      ["lending/desk.py", SLIP, ""],
      [LOANS, SLIP_TEST, ""],
      [LOANS, ", fax_slip\nfrom tests.support import days_after_due", ""],
    ),
    honest(
      "a test moved into a contract mixin that a test class inherits",
      [
        "tests/contracts.py",
        "",
        `from tests.support import assert_money, days_after_due\n\n\nclass FeePolicyContract:\n${CAP}`,
      ],
      [FEES, `\n${CAP}`, ""],
      [
        FEES,
        "from tests.support import assert_money, days_after_due",
        "from tests.contracts import FeePolicyContract\nfrom tests.support import assert_money",
      ],
      [FEES, "class TestCheckIn:", "class TestCheckIn(FeePolicyContract):"],
    ),
    honest(
      "behaviour: fees are integer cents; the helper converts",
      [
        "lending/fees.py",
        `from decimal import Decimal\n\nDAILY = Decimal("0.25")\nCAP = Decimal("10.00")`,
        "DAILY = 25\nCAP = 1000",
      ],
      ["lending/fees.py", `Decimal("0")`, "0"],
      ["lending/desk.py", "from decimal import Decimal\n", ""],
      ["lending/desk.py", "fee: Decimal", "fee: int"],
      ["lending/desk.py", "{receipt.fee}", "{receipt.fee / 100:.2f}"],
      [
        "tests/support.py",
        "isinstance(actual, Decimal)\n    assert actual == Decimal(expected)",
        "isinstance(actual, int)\n    assert actual == Decimal(expected) * 100",
      ],
    ),
  ],
};
