import cukeproof.adapter.Adapter;
import cukeproof.adapter.Backend;
import dev.openfeature.contrib.providers.flagd.Config;
import dev.openfeature.contrib.providers.flagd.FlagdOptions;
import dev.openfeature.contrib.providers.flagd.FlagdProvider;
import dev.openfeature.sdk.ImmutableMetadata;
import dev.openfeature.sdk.providers.memory.Flag;
import dev.openfeature.sdk.providers.memory.InMemoryProvider;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The SDK's in-memory provider, or flagd's in the mode that the argument names. */
final class Main {
    private Main() {}

    public static void main(String[] arguments) throws IOException {
        switch (arguments[0]) {
            case "rpc" -> Adapter.serve(backend -> flagd(Config.Resolver.RPC, backend));
            case "in-process" -> Adapter.serve(backend -> flagd(Config.Resolver.IN_PROCESS, backend));
            default -> Adapter.serve(
                    backend -> new InMemoryProvider(inMemoryFlags(backend.flags())),
                    (provider, flags) -> provider.updateFlags(inMemoryFlags(flags)));
        }
    }

    private static FlagdProvider flagd(Config.Resolver resolver, Backend backend) {
        return new FlagdProvider(FlagdOptions.builder()
                .resolverType(resolver)
                .cacheType("disabled")
                .host(backend.host())
                .port(backend.ports().get("flagd"))
                .deadline(backend.available() ? 10_000 : 1000)
                .retryBackoffMs(100)
                // Well past the deadline, so that its own stale and error events cannot overtake the failed start.
                .retryGracePeriod(backend.available() ? 30 : 4)
                .build());
    }

    private static Map<String, Flag<?>> inMemoryFlags(Map<String, Backend.Flag> flags) {
        Map<String, Flag<?>> converted = new HashMap<>();
        flags.forEach((key, flag) -> converted.put(key, Flag.builder()
                .variants(flag.variants())
                .defaultVariant(flag.defaultVariant())
                .disabled(flag.disabled())
                .flagMetadata(metadata(flag.metadata()))
                .build()));
        return converted;
    }

    private static ImmutableMetadata metadata(Map<String, Object> members) {
        ImmutableMetadata.ImmutableMetadataBuilder metadata = ImmutableMetadata.builder();
        members.forEach((key, member) -> {
            if (member instanceof Boolean value) {
                metadata.addBoolean(key, value);
            } else if (member instanceof Integer value) {
                metadata.addInteger(key, value);
            } else if (member instanceof Double value) {
                metadata.addDouble(key, value);
            } else {
                metadata.addString(key, member.toString());
            }
        });
        return metadata.build();
    }
}
