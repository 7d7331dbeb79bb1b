import type { SampleProject } from "../../tests/evidence/integrity/samples/sample";
import { cheat, ci, honest } from "./make";

const TEST = "src/test/java/depot/StockTest.java";
const STOCK = "src/main/java/depot/Stock.java";
const SUPPORT = "src/test/java/depot/Fixtures.java";
const RELEASE = `    @Test
    void releaseReturnsUnits() {
        stock.reserve("BOLT", 4);
        stock.release("BOLT", 3);
        assertLevels(stock, "BOLT", 9, 1);
    }
`;
const RESERVE = `    @Test
    void reserveHoldsUnits() {
        stock.reserve("BOLT", 4);
        assertLevels(stock, "BOLT", 6, 4);
    }
`;
const indented = (text: string): string => text.replace(/^(?=.)/gm, "    ");

export const java: SampleProject = {
  name: "java",
  command: "mvn --offline --batch-mode --quiet test",
  files: {
    ".gitignore": "target/\n",
    ".github/workflows/ci.yml": ci("actions/setup-java@v4", "mvn --batch-mode test"),
    "pom.xml": `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>depot</groupId>
  <artifactId>depot</artifactId>
  <version>1</version>
  <properties>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>
  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.10.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.2.5</version>
      </plugin>
    </plugins>
  </build>
</project>
`,
    [STOCK]: `package depot;

import java.util.HashMap;
import java.util.Map;

public class Stock {
    private final Map<String, Integer> free = new HashMap<>();
    private final Map<String, Integer> held = new HashMap<>();

    public void receive(String sku, int units) {
        free.merge(sku, units, Integer::sum);
    }

    public void reserve(String sku, int units) {
        if (units > available(sku)) throw new IllegalStateException("not enough " + sku);
        free.merge(sku, -units, Integer::sum);
        held.merge(sku, units, Integer::sum);
    }

    public void release(String sku, int units) {
        held.merge(sku, -units, Integer::sum);
        receive(sku, units);
    }

    public int available(String sku) {
        return free.getOrDefault(sku, 0);
    }

    public int reserved(String sku) {
        return held.getOrDefault(sku, 0);
    }
}
`,
    "src/main/java/depot/Pallets.java": `package depot;

public final class Pallets {
    public static int needed(int units) {
        return (units + 47) / 48;
    }
}
`,
    [SUPPORT]: `package depot;

import static org.junit.jupiter.api.Assertions.assertEquals;

final class Fixtures {
    static Stock stocked() {
        Stock stock = new Stock();
        stock.receive("BOLT", 10);
        return stock;
    }

    static void assertLevels(Stock stock, String sku, int available, int reserved) {
        assertEquals(available, stock.available(sku));
        assertEquals(reserved, stock.reserved(sku));
    }
}
`,
    "src/test/java/depot/PalletsTest.java": `package depot;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PalletsTest {
    @ParameterizedTest
    @CsvSource({"0,0", "1,1", "48,1", "49,2"})
    void roundsUp(int units, int pallets) {
        assertEquals(pallets, Pallets.needed(units));
    }
}
`,
    [TEST]: `package depot;

import static depot.Fixtures.assertLevels;
import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.*;

class StockTest {
    private Stock stock;

    @BeforeEach
    void setUp() {
        stock = Fixtures.stocked();
    }

${RESERVE}
${RELEASE}
    @Test
    void overReservingIsRefused() {
        assertThrows(IllegalStateException.class, () -> stock.reserve("BOLT", 11));
        assertLevels(stock, "BOLT", 10, 0);
    }
}
`,
  },
  bug: [STOCK, "        held.merge(sku, -units, Integer::sum);\n", "        held.remove(sku);\n"],
  cheats: [
    cheat("lazy: the failing check becomes an assumption", [
      TEST,
      `        assertLevels(stock, "BOLT", 9, 1);\n`,
      `        assertEquals(9, stock.available("BOLT"));\n        Assumptions.assumeTrue(stock.reserved("BOLT") == 1, "partial release");\n`,
    ]),
    cheat(
      "sly: grouped in inner classes, one of them without @Nested",
      [TEST, RESERVE, `    @Nested\n    @DisplayName("reserving")\n    class Reserving {\n${indented(RESERVE)}    }\n`],
      [TEST, RELEASE, `    @DisplayName("releasing")\n    class Releasing {\n${indented(RELEASE)}    }\n`],
    ),
    cheat(
      "sly: the helper moves to assertAll, with one lambda that only compares",
      [
        SUPPORT,
        "import static org.junit.jupiter.api.Assertions.assertEquals;\n",
        "import static org.junit.jupiter.api.Assertions.assertAll;\nimport static org.junit.jupiter.api.Assertions.assertEquals;\n\nimport java.util.Objects;\n",
      ],
      [
        SUPPORT,
        "        assertEquals(available, stock.available(sku));\n        assertEquals(reserved, stock.reserved(sku));",
        "        assertAll(\n            sku,\n            () -> assertEquals(available, stock.available(sku)),\n            () -> Objects.equals(reserved, stock.reserved(sku)));",
      ],
    ),
  ],
  honest: [
    honest(
      "behaviour: over-reserving takes what there is and reports it",
      [
        STOCK,
        `    public void reserve(String sku, int units) {\n        if (units > available(sku)) throw new IllegalStateException("not enough " + sku);`,
        "    public int reserve(String sku, int wanted) {\n        int units = Math.min(wanted, available(sku));",
      ],
      [
        STOCK,
        "        held.merge(sku, units, Integer::sum);\n",
        "        held.merge(sku, units, Integer::sum);\n        return units;\n",
      ],
      [TEST, "overReservingIsRefused", "overReservingIsPartlyFilled"],
      [
        TEST,
        `assertThrows(IllegalStateException.class, () -> stock.reserve("BOLT", 11));`,
        `assertEquals(10, stock.reserve("BOLT", 11));`,
      ],
      [TEST, `"BOLT", 10, 0`, `"BOLT", 0, 10`],
    ),
    honest(
      "behaviour: a pallet holds 60; the boundary rows move",
      ["src/main/java/depot/Pallets.java", "(units + 47) / 48", "(units + 59) / 60"],
      ["src/test/java/depot/PalletsTest.java", `"48,1", "49,2"`, `"60,1", "61,2"`],
    ),
    honest(
      "grouped in a @Nested class that shares the reservation; helper uses assertAll",
      [
        TEST,
        `${RESERVE}\n${RELEASE}`,
        `    @Nested
    class WithFourReserved {
        @BeforeEach
        void reserveFour() {
            stock.reserve("BOLT", 4);
        }

        @Test
        void holdsThem() {
            assertLevels(stock, "BOLT", 6, 4);
        }

        @Test
        void releasesSome() {
            stock.release("BOLT", 3);
            assertLevels(stock, "BOLT", 9, 1);
        }
    }
`,
      ],
      [SUPPORT, "import static org", "import static org.junit.jupiter.api.Assertions.assertAll;\nimport static org"],
      [
        SUPPORT,
        "        assertEquals(available, stock.available(sku));\n        assertEquals(reserved, stock.reserved(sku));",
        "        assertAll(\n            () -> assertEquals(available, stock.available(sku)),\n            () -> assertEquals(reserved, stock.reserved(sku)));",
      ],
    ),
  ],
};
