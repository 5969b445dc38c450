package dev.tidemark.materializer.grammar;

import dev.tidemark.materializer.refusal.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A place in the text of one parameter, and the words that all its parts are made of. */
final class Reading {
  private static final int MAX_DEPTH = 32;

  private static final String NAME_ENDS = ",():.!\"";

  private final String parameter;
  private final String text;
  private int at;
  private int depth;
  private int parts;

  Reading(String parameter, String text) {
    this.parameter = parameter;
    this.text = text;
  }

  boolean isAtEnd() {
    return at == text.length();
  }

  boolean sees(String word) {
    return text.startsWith(word, at);
  }

  /** Moves past the word if it is next. */
  boolean takes(String word) {
    boolean next = sees(word);
    at += next ? word.length() : 0;
    return next;
  }

  /** As {@link #takes}, with any spaces around the word. */
  boolean takesSpaced(String word) {
    skipSpaces();
    boolean next = takes(word);
    skipSpaces();
    return next;
  }

  void skipSpaces() {
    while (!isAtEnd() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }

  void expect(String word) {
    if (!takes(word)) {
      throw expected("'" + word + "'");
    }
  }

  void expectEnd() {
    skipSpaces();
    if (!isAtEnd()) {
      throw expected("the end");
    }
  }

  /** Reads items with commas between them. */
  <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (takesSpaced(","));
    return items;
  }

  /** Counts one more part of the parameter, at whatever depth. */
  void countPart(int most) {
    if (++parts > most) {
      throw new Refusal(
          Refusal.Code.BAD_REQUEST,
          "'" + parameter + "' has more than " + most + " parts.",
          "Name fewer, or split the query.");
    }
  }

  /** Reads something between parentheses. */
  <T> T nested(Supplier<T> inner) {
    if (++depth > MAX_DEPTH) {
      throw tooDeep();
    }
    expect("(");
    skipSpaces();
    T result = inner.get();
    skipSpaces();
    expect(")");
    depth--;
    return result;
  }

  String name() {
    skipSpaces();
    String quoted = quoted();
    if (quoted != null) {
      skipSpaces();
      return quoted;
    }
    int start = at;
    while (!isAtEnd() && NAME_ENDS.indexOf(text.charAt(at)) < 0 && !sees("->")) {
      at++;
    }
    if (start == at) {
      throw expected("a name");
    }
    return text.substring(start, at).strip();
  }

  /** The JSON path that follows the name, if there is one. */
  Field field(String name) {
    List<Field.Step> path = new ArrayList<>();
    boolean asText = false;
    while (!asText && takes("->")) {
      if (path.size() == MAX_DEPTH) {
        throw tooDeep();
      }
      asText = takes(">");
      boolean quoted = sees("\"");
      String key = name();
      path.add(
          new Field.Step(key, !quoted && key.matches("-?\\d{1,9}") ? Integer.valueOf(key) : null));
    }
    return new Field(name, path, asText);
  }

  /** A value in a list. Only quotes let it hold one of the characters that end it. */
  String value(String ends) {
    int start = at;
    String quoted = quoted();
    if (quoted != null && (isAtEnd() || ends.indexOf(text.charAt(at)) >= 0)) {
      return quoted;
    }
    at = start;
    return until(ends);
  }

  String until(String ends) {
    int start = at;
    while (!isAtEnd() && ends.indexOf(text.charAt(at)) < 0) {
      at++;
    }
    return text.substring(start, at);
  }

  private @Nullable String quoted() {
    if (!sees("\"")) {
      return null;
    }
    StringBuilder value = new StringBuilder();
    for (int i = at + 1; i < text.length(); i++) {
      if (text.charAt(i) == '"') {
        at = i + 1;
        return value.toString();
      }
      i += text.charAt(i) == '\\' && i + 1 < text.length() ? 1 : 0;
      value.append(text.charAt(i));
    }
    return null;
  }

  private Refusal tooDeep() {
    return new Refusal(
        Refusal.Code.BAD_REQUEST,
        "'" + parameter + "' is nested more than " + MAX_DEPTH + " deep.",
        "Flatten it, or split the query.");
  }

  Refusal expected(String what) {
    return new Refusal(
        Refusal.Code.BAD_REQUEST,
        "'"
            + parameter
            + "' cannot be read: "
            + what
            + " should come at character "
            + (at + 1)
            + ".",
        "Put a name or list item that has one of , . : ( ) in double quotes.");
  }
}
