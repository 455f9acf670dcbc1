/** What the runner gives an embedded script, beside its input. */
interface Host {
  /** Puts a question to the parent and waits for the answer. */
  ask<Answer>(question: unknown): Answer;
  /** Imports a package or a file URL, as a module in the working directory would. */
  load<Module>(specifier: string): Promise<Module>;
  /**
   * Must come before a config or a plugin is loaded. From here on TypeScript and JSON can be imported.
   * The set fills with the paths of the project's own files that are loaded or read.
   */
  trackSources(): Promise<Set<string>>;
  /** An error that the script caught, as the parent's `Thrown` takes it. */
  describe(error: unknown): Thrown;
}

interface Thrown {
  message: string;
  stack: string;
  /** What the confinement refused, if that is the cause. */
  refusal?: Refusal;
  /** What else it had refused by then. */
  earlier: Refusal[];
}

/** Something that a script tried and did not get. The fields are those of refusal.rs. */
interface Refusal {
  tried: "read" | "lookUp" | "write" | "connect" | "run" | "variable" | "environment";
  subject: string;
  place: [file: string, line: number] | null;
}

/** A line to the parent. The variants are those of `Message` in mod.rs. */
type Message =
  | { ask: unknown }
  | { read: string }
  | { loaded: string }
  | { lookedUp: string }
  | { refused: Refusal }
  | "untracked"
  | "threw"
  | { done: unknown }
  | { failed: string }
  | { stopped: Refusal };
