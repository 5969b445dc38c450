package dev.tidemark.materializer.term;

import dev.tidemark.materializer.refusal.Refusal;
import java.util.stream.IntStream;

/**
 * A pattern of {@code like} or {@code ilike}, in which {@code *} is another way to write {@code %}.
 * A backslash makes the next character plain, a star too.
 */
public final class Like {
  private static final int ANY_RUN = -1;
  private static final int ANY_ONE = -2;

  private final int[] pattern;
  private final boolean folded;

  public Like(String text, boolean ignoreCase) {
    folded = ignoreCase;
    IntStream.Builder parts = IntStream.builder();
    int[] given = text.codePoints().toArray();
    int last = 0;
    for (int i = 0; i < given.length; i++) {
      boolean escaped = given[i] == '\\';
      if (escaped && ++i == given.length) {
        throw new Refusal(
            Refusal.Code.BAD_VALUE,
            "A pattern ends in a backslash.",
            "Write a backslash itself twice.");
      }
      boolean run = !escaped && (given[i] == '%' || given[i] == '*');
      int part = run ? ANY_RUN : !escaped && given[i] == '_' ? ANY_ONE : fold(given[i]);
      // Runs side by side are one, so that the end of a pattern is not walked for every text.
      if (!run || last != ANY_RUN) {
        parts.add(part);
      }
      last = part;
    }
    pattern = parts.build().toArray();
  }

  private int fold(int codePoint) {
    return folded ? Character.toLowerCase(codePoint) : codePoint;
  }

  /** What every match starts with. */
  public String prefix() {
    int[] plain = IntStream.of(pattern).takeWhile(part -> !folded && part >= 0).toArray();
    return new String(plain, 0, plain.length);
  }

  /** Only the latest run is ever tried again, so the time is at most that of text times pattern. */
  boolean matches(String text, Meter meter) {
    int part = 0;
    int afterRun = -1;
    int runEnd = 0;
    int compared = 0;
    for (int at = 0; at < text.length(); ) {
      if (++compared % 128 == 0) {
        meter.spend(128);
      }
      int next = text.codePointAt(at);
      if (part < pattern.length && pattern[part] == ANY_RUN) {
        afterRun = ++part;
        runEnd = at;
      } else if (part < pattern.length
          && (pattern[part] == ANY_ONE || pattern[part] == fold(next))) {
        part++;
        at += Character.charCount(next);
      } else if (afterRun < 0 || afterRun == pattern.length) {
        return afterRun >= 0;
      } else {
        runEnd += Character.charCount(text.codePointAt(runEnd));
        at = runEnd;
        part = afterRun;
      }
    }
    while (part < pattern.length && pattern[part] == ANY_RUN) {
      part++;
    }
    return part == pattern.length;
  }
}
