package org.mpj.spi;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The {@code mpj.*} properties of one process. Their values never change. */
public final class Settings {
    private static final String PREFIX = "mpj.";

    private final Map<String, String> values;
    private final Set<String> read = ConcurrentHashMap.newKeySet();

    private Settings(Map<String, String> values) {
        this.values = values;
    }

    /** The system properties as they are now. */
    public static Settings fromSystemProperties() {
        Properties properties = System.getProperties();
        Map<String, String> values = new HashMap<>();
        for (String name : properties.stringPropertyNames()) {
            if (name.startsWith(PREFIX)) {
                values.put(name, properties.getProperty(name, ""));
            }
        }
        return new Settings(values);
    }

    /** These settings with one more, or one replaced. */
    public Settings with(String name, Object value) {
        Map<String, String> changed = new HashMap<>(values);
        changed.put(name, value.toString());
        return new Settings(changed);
    }

    void writeTo(DataOutput out) throws IOException {
        out.writeShort(values.size());
        for (Map.Entry<String, String> property : values.entrySet()) {
            out.writeUTF(property.getKey());
            out.writeUTF(property.getValue());
        }
    }

    static Settings readFrom(DataInput in) throws IOException {
        Map<String, String> values = new HashMap<>();
        for (int left = in.readUnsignedShort(); left > 0; left--) {
            values.put(in.readUTF(), in.readUTF());
        }
        return new Settings(values);
    }

    /** A property's text, if it is set. */
    public Optional<String> text(String name) {
        read.add(name);
        return Optional.ofNullable(values.get(name));
    }

    /**
     * A property that is {@code true} or {@code false}. One that is set to nothing is true.
     *
     * @throws IllegalArgumentException if it is set to anything else
     */
    public boolean flag(String name, boolean defaultValue) {
        String text = text(name).orElse(Boolean.toString(defaultValue));
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "", "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException(name + " must be true or false, but it is \"" + text + "\"");
        };
    }

    /** The properties that are set and that nobody has asked for, such as misspelt ones. */
    public List<String> unread() {
        List<String> names = new ArrayList<>(values.keySet());
        names.removeAll(read);
        names.sort(null);
        return names;
    }

    /**
     * A whole number from 0 to {@code max}.
     *
     * @throws IllegalArgumentException if the property is set to anything else
     */
    public long number(String name, long defaultValue, long max) {
        return number(name, defaultValue, 0, max);
    }

    /** As {@link #number(String, long, long)}, from {@code min} up. */
    public long number(String name, long defaultValue, long min, long max) {
        String text = text(name).orElse(null);
        if (text == null) {
            return defaultValue;
        }
        String problem = name + " must be a whole number from " + min + " to " + max + ", but it is \"" + text + "\"";
        try {
            long value = Long.parseLong(text.strip());
            if (value < min || value > max) {
                throw new IllegalArgumentException(problem);
            }
            return value;
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(problem, e);
        }
    }
}
