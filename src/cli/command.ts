/** A flag or positional argument, in the form that citty renders help from. */
export interface Arg {
  type: "boolean" | "string" | "enum" | "positional";
  description: string;
  valueHint?: string;
  options?: readonly string[];
  required?: boolean;
  /** A string flag that may be repeated, or a last positional that takes all that are left. */
  multiple?: boolean;
}

export type Args = Record<string, Arg>;

type Given<A extends Arg> = A extends { options: readonly (infer Option)[] } ? Option : string;

type Value<A extends Arg> = A extends { type: "boolean" }
  ? boolean
  : A extends { multiple: true }
    ? Given<A>[]
    : A extends { required: true }
      ? Given<A>
      : Given<A> | undefined;

export type Values<A extends Args> = { [Name in keyof A]: Value<A[Name]> };

/** What the user's plan grants of the capability that a command needs. */
export interface Entitlement {
  /** False when the command runs on an allowance instead. */
  full: boolean;
  /** Spends from the allowance, or throws. Call it after every usage error and before any work. */
  admit?(): Promise<void>;
}

export interface Command<A extends Args = Args> {
  args: A;
  /** Returns the exit code. */
  run(values: Values<A>, entitlement: Entitlement): Promise<number>;
}

export const defineCommand = <const A extends Args>(command: Command<A>): Command<A> => command;
