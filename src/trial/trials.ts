import type { Repository } from "../change/git";
import type { TrialSettings, Trials } from "./trial";

export declare function openTrials(repo: Repository, settings: TrialSettings): Trials;
