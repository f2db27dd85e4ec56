package cukeproof.adapter;

import java.util.Map;

/**
 * Where a new provider finds its flags.
 *
 * @param available false when the ports are closed on purpose
 * @param host the backend's host
 * @param ports by the names in the settings file
 * @param flags for an in-memory provider; empty for any other
 */
public record Backend(boolean available, String host, Map<String, Integer> ports, Map<String, Flag> flags) {
    /**
     * A flag for an in-memory provider.
     *
     * @param disabled whether it is switched off
     * @param defaultVariant the name of the variant that it serves
     * @param variants each a Boolean, String, Integer, Long or Double, or else a Value
     * @param metadata each a Boolean, String, Integer, Long or Double
     */
    public record Flag(
            boolean disabled, String defaultVariant, Map<String, Object> variants, Map<String, Object> metadata) {}
}
