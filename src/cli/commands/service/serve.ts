import { usageError } from "../../../core/errors";
import { isPrivateChannel } from "../../../licensing/protocol";
import { serve } from "../../../licensing/service/server";
import { defineCommand } from "../../command";
import { DIR_ARG, storeIn, wholeNumber } from "../../common/operator";
import { say, warn } from "../../print";

export const command = defineCommand({
  args: {
    ...DIR_ARG,
    port: { type: "string", valueHint: "N", description: "The port (default: 8750; 0 for any that is free)" },
    host: { type: "string", valueHint: "ADDRESS", description: "The address to listen on (default: 127.0.0.1)" },
    "public-url": { type: "string", valueHint: "URL", description: "Where users reach it, through your TLS proxy" },
  },
  async run({ dir, port = "8750", host, "public-url": publicUrl }) {
    if (publicUrl && !isPrivateChannel(publicUrl)) {
      throw usageError(`--public-url is not an HTTPS URL: ${publicUrl}`, "Give the address of your TLS proxy.");
    }
    const options = { port: wholeNumber("--port", port, 0, 65535), host, publicUrl: publicUrl?.replace(/\/+$/, "") };
    const { origin } = serve(storeIn(dir), options).url;
    say(`Listening on ${origin}`);
    if (!isPrivateChannel(origin)) warn("This is plain HTTP beyond loopback. Let only your TLS proxy reach it.");
    // A signal ends it.
    return new Promise(() => {});
  },
});
