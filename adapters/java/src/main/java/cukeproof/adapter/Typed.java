package cukeproof.adapter;

import com.fasterxml.jackson.databind.JsonNode;
import dev.openfeature.sdk.MutableStructure;
import dev.openfeature.sdk.Structure;
import dev.openfeature.sdk.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Values as they travel: each with its type, and numbers as text. */
final class Typed {
    private Typed() {}

    static Value decode(JsonNode typed) {
        if (typed.isNull()) {
            return new Value();
        }
        String type = typed.fieldNames().next();
        JsonNode value = typed.get(type);
        return switch (type) {
            case "boolean" -> new Value(value.asBoolean());
            case "string" -> new Value(value.asText());
            case "float" -> new Value(Double.valueOf(value.asText()));
            case "integer" -> {
                long number = Long.parseLong(value.asText());
                yield number == (int) number ? new Value(Integer.valueOf((int) number)) : new Value(Long.valueOf(number));
            }
            case "list" -> {
                List<Value> items = new ArrayList<>();
                value.forEach(item -> items.add(decode(item)));
                yield new Value(items);
            }
            default -> new Value(new MutableStructure(members(value, Typed::decode)));
        };
    }

    static Map<String, Backend.Flag> flags(JsonNode typed) {
        return members(typed.get("object"), flag -> new Backend.Flag(
                flag.at("/object/disabled/boolean").asBoolean(),
                flag.at("/object/defaultVariant/string").asText(),
                members(flag.at("/object/variants/object"), Typed::unwrapped),
                members(flag.at("/object/metadata/object"), Typed::unwrapped)));
    }

    static <T> Map<String, T> members(JsonNode object, Function<JsonNode, T> convert) {
        Map<String, T> members = new HashMap<>();
        object.fieldNames().forEachRemaining(key -> members.put(key, convert.apply(object.get(key))));
        return members;
    }

    static Map<String, Object> encode(Object plain) {
        if (plain == null) {
            return null;
        } else if (plain instanceof Value value) {
            return encode(value.asObject());
        } else if (plain instanceof Boolean) {
            return Map.of("boolean", plain);
        } else if (plain instanceof String) {
            return Map.of("string", plain);
        } else if (plain instanceof Double || plain instanceof Float) {
            return Map.of("float", plain.toString());
        } else if (plain instanceof Number) {
            return Map.of("integer", plain.toString());
        } else if (plain instanceof List<?> items) {
            return Map.of("list", items.stream().map(Typed::encode).toList());
        } else if (plain instanceof Structure structure) {
            return Map.of("object", encodeMembers(structure.asMap()));
        }
        throw new IllegalArgumentException("a flag cannot be a " + plain.getClass().getName());
    }

    static Map<String, Object> encodeMembers(Map<String, ?> members) {
        Map<String, Object> encoded = new HashMap<>();
        members.forEach((key, member) -> encoded.put(key, encode(member)));
        return encoded;
    }

    private static Object unwrapped(JsonNode typed) {
        Value value = decode(typed);
        return value.isStructure() || value.isList() ? value : value.asObject();
    }
}
