import type { Change } from "../../change/change";
import type { Test } from "../../languages/code";
import type { Pairing } from "../../languages/pairing";

/** The tests of the files that a change touches. `added` are new; a pair whose ids differ was renamed or moved. */
export declare function pairTests(change: Change): Promise<Pairing<Test>>;
