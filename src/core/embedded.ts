/** What a build was given. No setting at run time adds to it. */
export interface Embedded {
  /** The public keys, as base64 SPKI, that may sign a release's checksums. */
  releaseKeys?: string[];
  /** Where releases are served. */
  releaseUrl?: string;
  /** Makes this the managed edition. `keyset` is the content of the service's `keyset.json`. */
  licensing?: { keyset: unknown; serviceUrl: string };
}

// The bundler replaces this name. Run from source, it does not exist.
declare const SHIPMOOR_EMBEDDED: Embedded | undefined;

export const EMBEDDED: Embedded = typeof SHIPMOOR_EMBEDDED === "undefined" ? {} : SHIPMOOR_EMBEDDED;
