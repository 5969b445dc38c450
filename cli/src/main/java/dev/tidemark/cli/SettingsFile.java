package dev.tidemark.cli;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Reads Java properties, and refuses what that format would take for something else than people
 * mean. A rule that was misread would let out what it should hide. No message quotes a value.
 */
final class SettingsFile {
  private static final Pattern LINE =
      Pattern.compile("(?![#!])((?:\\\\.|[^\\s=:])++)\\s*[=:]?\\s*(.*)");
  private static final Pattern CONTINUED = Pattern.compile("(?<!\\\\)(\\\\\\\\)*\\\\$");
  private static final Pattern CONTROL = Pattern.compile("(?<!\\\\)(\\\\\\\\)*\\\\[tnrf]");
  private static final Pattern LOST_BACKSLASH =
      Pattern.compile("(?<!\\\\)(\\\\\\\\)*\\\\[^\\\\tnrfu=:#! \"']");
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|'[^']*'|“.*”");
  private static final Pattern INNER_NO_BREAK_SPACE = Pattern.compile("\\xA0\\h*\\H");
  private static final Pattern REMARK = Pattern.compile("(^|\\s)#");

  private SettingsFile() {}

  static Map<String, String> read(Path file) {
    Map<String, String> settings = new HashMap<>();
    try {
      String text = Files.readString(file).replaceFirst("^\uFEFF", "");
      check(file, text.lines().toList());
      Properties properties = new Properties();
      properties.load(new StringReader(text));
      properties
          .stringPropertyNames()
          .forEach(name ->
              settings.put(name, properties.getProperty(name).replaceAll("^\\h+|\\h+$", "")));
    } catch (NoSuchFileException _) {
      throw new ConfigException("There is no file " + file + ". Check --config.");
    } catch (CharacterCodingException _) {
      throw new ConfigException(file + " is not UTF-8. Save it as that.");
    } catch (IllegalArgumentException _) {
      throw new ConfigException(
          file + " has a backslash and a u that start no escape. Write a backslash twice.");
    } catch (IOException e) {
      throw new ConfigException(file + " cannot be read: " + e);
    }
    return settings;
  }

  private static void check(Path file, List<String> lines) {
    Map<String, String> seen = new HashMap<>();
    for (int next = 0; next < lines.size(); ) {
      String place = file + ", line " + (next + 1) + ": ";
      String whole = lines.get(next++).stripLeading();
      while (LINE.matcher(whole).matches() && CONTINUED.matcher(whole).find()) {
        whole =
            whole.substring(0, whole.length() - 1)
                + (next < lines.size() ? lines.get(next++).stripLeading() : "");
      }
      Matcher line = LINE.matcher(whole.strip());
      String problem =
          line.matches()
              ? problem(line.group(1), line.group(2), seen.put(line.group(1), line.group(2)))
              : null;
      if (problem != null) {
        throw new ConfigException(place + problem);
      }
    }
  }

  private static @Nullable String problem(String name, String value, @Nullable String earlier) {
    boolean isSql = name.endsWith(".filter");
    boolean isSecret = name.matches(".*(password|secret|mask\\.key|jaas\\.config|user\\.info)");
    if (name.matches("[\\[{].*")) {
      return "this is not a file of properties. Write one name=value a line, with no sections.";
    }
    if (earlier != null && !earlier.equals(value)) {
      return name
          + " is set a second time. Keep one line, with commas between the items of a list.";
    }
    if (CONTINUED.matcher(value).find()) {
      return "a space after the backslash keeps the value from going on in the next line. Remove it.";
    }
    if (LOST_BACKSLASH.matcher(value).find()
        || (name.matches(".*(password|secret)") && CONTROL.matcher(value).find())) {
      return "a backslash in the value would be dropped. Write it twice.";
    }
    if (!isSql && QUOTED.matcher(value).matches()) {
      return "the quotes would be part of the value. Remove them, or keep them by a backslash in front.";
    }
    if (!isSql && !isSecret && INNER_NO_BREAK_SPACE.matcher(value).find()) {
      return "the value has a no-break space, as text from a web page does. Type a plain one.";
    }
    if (!isSql && !isSecret && REMARK.matcher(value).find()) {
      return "the # and what follows would be part of the value. Put a comment on a line of its own, or write \\#.";
    }
    return null;
  }
}
