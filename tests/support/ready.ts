import { makeRepo } from "./repo";

export const GOAL = "Charge light parcels for one whole kilo";

const ACCEPTANCE = `goal: ${GOAL}
acceptance_criteria:
  - text: A parcel under a kilo costs the same as one kilo
    tests: ["test_minimum.py::Minimum::test_light_parcel"]
`;

export const BASE = {
  ".gitignore": "__pycache__/\n",
  "rates.py": "def price(kilos):\n    return kilos * 4\n",
};

export const WORK = {
  ".shipmoor/acceptance.yaml": ACCEPTANCE,
  "rates.py": "def price(kilos):\n    return max(kilos, 1) * 4\n",
  "test_minimum.py": `import unittest

from rates import price


class Minimum(unittest.TestCase):
    def test_light_parcel(self):
        self.assertEqual(price(0.25), 4)
`,
};

/** A repository with uncommitted work that claim-check passes. It needs Python alone. */
export function readyRepo(more = {}) {
  const repo = makeRepo({ ...BASE, ...more }, WORK);
  repo.sh("git add .shipmoor/acceptance.yaml");
  return repo;
}
