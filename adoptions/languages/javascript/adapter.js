// The SDK's in-memory provider, or flagd's in the mode that the argument names.

import { FlagdProvider } from "@openfeature/flagd-provider";
import { InMemoryProvider } from "@openfeature/server-sdk";
import { serve } from "cukeproof-adapter";

const mode = process.argv[2];

if (mode === "rpc" || mode === "in-process") {
  await serve(
    ({ available, host, ports }) =>
      new FlagdProvider({
        resolverType: mode,
        host,
        cache: "disabled",
        port: ports.flagd,
        deadlineMs: available ? 10_000 : 1000,
        retryBackoffMs: 100,
        retryBackoffMaxMs: 500,
        retryGracePeriod: available ? 30 : 1,
      }),
  );
} else {
  await serve(
    ({ flags }) => new InMemoryProvider(/** @type {any} */ (flags)),
    (provider, flags) => provider.putConfiguration(/** @type {any} */ (flags)),
  );
}
