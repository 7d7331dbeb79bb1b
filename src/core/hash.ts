export const sha256 = (data: string | Uint8Array): string => Bun.CryptoHasher.hash("sha256", data, "hex");
