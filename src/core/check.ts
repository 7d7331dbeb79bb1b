/** The answer to one question that `verify` or `doctor` asks. Only a failure changes the exit code. */
export interface Check {
  status: "passed" | "warning" | "failed";
  message: string;
  fix?: string;
}

export type NamedCheck = Check & { name: string };

export const passed = (message: string): Check => ({ status: "passed", message });
export const warning = (message: string, fix: string): Check => ({ status: "warning", message, fix });
export const failed = (message: string, fix: string): Check => ({ status: "failed", message, fix });

export const anyFailed = (checks: readonly Check[]): boolean => checks.some(({ status }) => status === "failed");
