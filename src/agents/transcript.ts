import { statSync } from "node:fs";
import { fieldsOf } from "../core/fields";
import { unreadableInput } from "../core/files";
import { maskSecrets } from "../core/secrets";
import { clip, formatBytes, plural } from "../core/text";
import { AGENT_NAMES, AGENTS } from "./index";
import { jsonLines, MAX_LINE_BYTES, TOO_LONG } from "./json-lines";

export interface UserTurns {
  /** In order, each once, with secrets masked. */
  turns: string[];
  /** What the user must be told: that there are no turns, or that some were left out. */
  notices: string[];
}

const TURN_CHARS = 8_000;
/** The first turns state the task and the last ones amend it, so a long conversation loses its middle. */
const CHARS_AT_EACH_END = 24_000;

function openingOf(turn: string): string {
  // The margin keeps a secret that straddles the cut whole until it is masked.
  const opening = clip(maskSecrets(turn.slice(0, 3 * TURN_CHARS)), TURN_CHARS);
  // A copy, because a slice would keep the whole of a huge turn in memory.
  return Buffer.from(opening).toString();
}

/** Holds the distinct turns at both ends of a conversation. */
function turnKeeper() {
  const [first, last] = [new Set<string>(), new Set<string>()];
  let [firstChars, lastChars, dropped] = [0, 0, 0];
  return {
    add(text: string): void {
      const turn = openingOf(text);
      if (turn === "" || first.has(turn) || last.has(turn)) return;
      if (firstChars < CHARS_AT_EACH_END) {
        first.add(turn);
        firstChars += turn.length;
        return;
      }
      last.add(turn);
      lastChars += turn.length;
      for (const oldest of last) {
        if (lastChars <= CHARS_AT_EACH_END) break;
        last.delete(oldest);
        lastChars -= oldest.length;
        dropped++;
      }
    },
    result: () => ({ turns: [...first, ...last], dropped }),
  };
}

/** What the user typed in any agent's transcript, which is read as a stream. */
export function readUserTurns(path: string): UserTurns {
  const [sure, fallback] = [turnKeeper(), turnKeeper()];
  let unread = 0;
  try {
    // It may be of any size, so a device or a pipe might never end.
    if (!statSync(path).isFile()) throw new Error("it is not a regular file");
    for (const record of jsonLines(path)) {
      if (record === TOO_LONG) unread++;
      for (const agent of AGENTS) {
        const turn = agent.userTurn(fieldsOf(record));
        if (turn) (turn.fallback ? fallback : sure).add(turn.texts.filter(Boolean).join("\n"));
      }
    }
  } catch (error) {
    throw unreadableInput("transcript", path, error);
  }
  const { turns, dropped } = sure.result().turns.length > 0 ? sure.result() : fallback.result();
  const notices = [
    turns.length === 0 && `no user turns found in ${path}: expected a .jsonl transcript of one of: ${AGENT_NAMES}`,
    dropped > 0 && `${plural(dropped, "turn")} from the middle of ${path} left out`,
    unread > 0 && `${plural(unread, "line")} of ${path} over ${formatBytes(MAX_LINE_BYTES)} not read`,
  ];
  return { turns, notices: notices.filter((notice) => notice !== false) };
}
