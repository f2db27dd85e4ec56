package cukeproof.adapter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.openfeature.sdk.Client;
import dev.openfeature.sdk.EvaluationContext;
import dev.openfeature.sdk.EventDetails;
import dev.openfeature.sdk.FeatureProvider;
import dev.openfeature.sdk.FlagEvaluationDetails;
import dev.openfeature.sdk.ImmutableContext;
import dev.openfeature.sdk.NoOpProvider;
import dev.openfeature.sdk.OpenFeatureAPI;
import dev.openfeature.sdk.ProviderEvent;
import dev.openfeature.sdk.Value;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Lets cukeproof-tck run an OpenFeature provider. It reports what the SDK does, and judges nothing.
 *
 * @param <P> the provider's type
 */
public final class Adapter<P extends FeatureProvider> {
    private static final Map<String, ProviderEvent> EVENTS = Map.of(
            "ready", ProviderEvent.PROVIDER_READY,
            "error", ProviderEvent.PROVIDER_ERROR,
            "stale", ProviderEvent.PROVIDER_STALE,
            "change", ProviderEvent.PROVIDER_CONFIGURATION_CHANGED);

    private final OpenFeatureAPI api = OpenFeatureAPI.getInstance();
    private final Function<Backend, P> factory;
    private final BiConsumer<P, Map<String, Backend.Flag>> update;
    private final List<Runnable> removers = new ArrayList<>();
    private BlockingQueue<Object> events;
    private P provider;
    private Client client;
    private String domain;

    private Adapter(Function<Backend, P> factory, BiConsumer<P, Map<String, Backend.Flag>> update) {
        this.factory = factory;
        this.update = update;
    }

    /**
     * Answers the suite until it has finished, and then ends the process.
     *
     * @param factory makes a provider, without initialising it
     * @throws IOException if the suite cannot be heard
     */
    public static void serve(Function<Backend, FeatureProvider> factory) throws IOException {
        serve(factory, (provider, flags) -> {
            throw new IllegalStateException("`serve` was given no function that updates the flags");
        });
    }

    /**
     * The same, for an in-memory provider.
     *
     * @param <P> the provider's type
     * @param factory makes a provider, without initialising it
     * @param update gives it changed flags
     * @throws IOException if the suite cannot be heard
     */
    public static <P extends FeatureProvider> void serve(
            Function<Backend, P> factory, BiConsumer<P, Map<String, Backend.Flag>> update) throws IOException {
        PrintStream replies = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        // What a provider prints must not be taken for a reply.
        System.setOut(System.err);
        ObjectMapper json = new ObjectMapper();
        Adapter<P> adapter = new Adapter<>(factory, update);
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            JsonNode request = json.readTree(line);
            Map<String, Object> reply;
            try {
                reply = Map.of("id", request.get("id"), "result", adapter.perform(request));
            } catch (Exception error) {
                reply = Map.of("id", request.get("id"), "error", error.toString());
            }
            replies.println(json.writeValueAsString(reply));
        }
        // A provider's threads or shutdown hooks would keep the process running.
        Runtime.getRuntime().halt(0);
    }

    private Map<String, Object> perform(JsonNode request) throws Exception {
        String command = request.get("command").asText();
        switch (command) {
            case "start" -> {
                Map<String, String> sdk = Map.of("name", "dev.openfeature:sdk", "version", sdkVersion());
                return Map.of("protocol", 1, "language", "java", "sdk", sdk);
            }
            case "register" -> {
                return register(request.get("domain").asText(), request.get("backend"));
            }
            case "status" -> {
                return Map.of("status", client.getProviderState());
            }
            case "evaluate" -> {
                return describe(evaluate(request));
            }
            case "events" -> {
                List<Object> unread = new ArrayList<>();
                events.drainTo(unread);
                return Map.of("events", unread);
            }
            case "listen" -> listen(request.get("kind").asText());
            case "shutdown" -> provider.shutdown();
            case "initialize" -> provider.initialize(new ImmutableContext());
            case "update" -> update.accept(provider, Typed.flags(request.get("flags")));
            case "release" -> release();
            default -> throw new IllegalArgumentException("unknown command " + command);
        }
        return Map.of();
    }

    private Map<String, Object> register(String newDomain, JsonNode backend) {
        release();
        provider = factory.apply(new Backend(
                backend.get("available").asBoolean(),
                backend.get("host").asText(),
                Typed.members(backend.get("ports"), JsonNode::asInt),
                Typed.flags(backend.get("flags"))));
        domain = newDomain;
        client = api.getClient(domain);
        events = new LinkedBlockingQueue<>();
        String name = Objects.toString(provider.getMetadata().getName(), "");
        try {
            api.setProviderAndWait(domain, provider);
            return Map.of("name", name);
        } catch (RuntimeException failure) {
            return Map.of("name", name, "failure", failure.toString());
        }
    }

    private void listen(String kind) {
        BlockingQueue<Object> log = events;
        Consumer<EventDetails> recorder = details ->
                log.add(Map.of("kind", kind, "flags", Objects.requireNonNullElse(details.getFlagsChanged(), List.of())));
        client.on(EVENTS.get(kind), recorder);
        removers.add(() -> client.removeHandler(EVENTS.get(kind), recorder));
    }

    private void release() {
        removers.forEach(Runnable::run);
        removers.clear();
        if (domain != null) {
            api.setProviderAndWait(domain, new NoOpProvider());
        }
        domain = null;
    }

    private FlagEvaluationDetails<?> evaluate(JsonNode request) {
        String key = request.get("key").asText();
        Value fallback = Typed.decode(request.get("default"));
        EvaluationContext context = new ImmutableContext(
                request.get("targetingKey").textValue(), Typed.members(request.at("/attributes/object"), Typed::decode));
        return switch (request.get("type").asText()) {
            case "boolean" -> client.getBooleanDetails(key, fallback.asBoolean(), context);
            case "string" -> client.getStringDetails(key, fallback.asString(), context);
            case "integer" -> client.getIntegerDetails(key, fallback.asInteger(), context);
            case "long" -> client.getLongDetails(key, fallback.asLong(), context);
            case "float" -> client.getDoubleDetails(key, fallback.asDouble(), context);
            default -> client.getObjectDetails(key, fallback, context);
        };
    }

    private static Map<String, Object> describe(FlagEvaluationDetails<?> details) {
        Map<String, Object> result = new HashMap<>();
        result.put("value", Typed.encode(details.getValue()));
        result.put("variant", details.getVariant());
        result.put("reason", details.getReason());
        result.put("errorCode", details.getErrorCode());
        result.put("errorMessage", details.getErrorMessage());
        result.put("metadata", Typed.encodeMembers(details.getFlagMetadata().asUnmodifiableMap()));
        return result;
    }

    private static String sdkVersion() throws IOException {
        Properties properties = new Properties();
        try (InputStream file = Client.class.getResourceAsStream("/META-INF/maven/dev.openfeature/sdk/pom.properties")) {
            if (file != null) {
                properties.load(file);
            }
        }
        return properties.getProperty("version", "unknown");
    }
}
