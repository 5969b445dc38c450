package dev.tidemark.schemas.setting;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Finds the setting that a mistyped name was meant to be. */
public final class Spelling {
  private static final int SLIPS = 2;

  /** After these comes a table's or a token's name, which may be close to any fixed one. */
  private static final List<String> OPEN_ENDED = List.of("table", "token");

  private static final int LONGEST_NAME = 200;

  private final SortedSet<String> known;

  public Spelling(Collection<String> known) {
    this.known = new TreeSet<>(known);
  }

  /**
   * Whether the name is unknown and yet so near to a setting that it cannot be another program's.
   */
  public boolean isSlip(String name) {
    String meant = nearest(name);
    return !meant.equals(name) && distance(plain(name), plain(meant)) <= SLIPS;
  }

  public String refusal(String name) {
    return "There is no setting '" + name + "'. The nearest is '" + nearest(name) + "'.";
  }

  /**
   * A whole part of a name, such as {@code port}, counts as only one slip more than may pass for a
   * typing error.
   */
  public String nearest(String name) {
    String[] parts = name.split("\\.", 2);
    for (String start : OPEN_ENDED) {
      if (parts.length == 2
          && parts[1].contains(".")
          && distance(plain(parts[0]), start) <= SLIPS) {
        return start + "." + parts[1];
      }
    }
    String typed = plain(name);
    return Collections.min(
        known,
        Comparator.comparingInt(setting ->
            Math.min(
                distance(typed, setting),
                ("." + setting + ".").contains("." + typed + ".")
                    ? SLIPS + 1
                    : Integer.MAX_VALUE)));
  }

  private static String plain(String name) {
    return name.substring(0, Math.min(name.length(), LONGEST_NAME))
        .toLowerCase(Locale.ROOT)
        .replaceAll("[-_]", ".");
  }

  /** The fewest characters to add, drop or replace. */
  static int distance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
