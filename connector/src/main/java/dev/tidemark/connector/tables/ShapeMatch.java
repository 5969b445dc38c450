package dev.tidemark.connector.tables;

import static java.util.stream.Collectors.toMap;

import dev.tidemark.connector.capture.Segment;
import dev.tidemark.connector.capture.SourceColumn;
import dev.tidemark.connector.capture.SourceTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds which column each value of a change belongs to. The log names columns as they were called
 * at the time, and the catalog is only ever seen later, after any number of further changes.
 */
final class ShapeMatch {
  private ShapeMatch() {}

  /**
   * Returns each column's place by its ID, or nothing if that is not certain.
   *
   * @param versions the table before the change was made, as seen since, and as it is now
   */
  static Optional<Map<Integer, Integer>> places(
      List<String> names, long segment, List<SourceTable> versions) {
    SourceTable oldest = versions.get(0);
    SourceTable newest = versions.getLast();
    List<Integer> streamed = newest.segment(segment).map(Segment::streamed).orElse(List.of());
    long survivors = streamed.stream().filter(id -> id <= oldest.lastColumnId()).count();
    if (names.stream().allMatch(String::isEmpty)) {
      // Such a log starts the table again when a column is dropped, and new columns go last.
      return firstFew(names.size(), streamed, survivors);
    }
    if (versions.size() == 1) {
      return names.equals(
              streamed.stream()
                  .map(id -> newest.column(id).map(SourceColumn::name).orElse(""))
                  .toList())
          ? Optional.of(inOrder(streamed))
          : Optional.empty();
    }
    boolean noneDropped =
        newest.columns().size() - oldest.columns().size()
            == newest.lastColumnId() - oldest.lastColumnId();
    if (noneDropped) {
      // New columns go last, so whatever was renamed, the change holds the first few.
      return firstFew(names.size(), streamed, survivors);
    }
    return byName(names, streamed, survivors, versions);
  }

  private static Optional<Map<Integer, Integer>> firstFew(
      int count, List<Integer> streamed, long survivors) {
    return count >= survivors && count <= streamed.size()
        ? Optional.of(inOrder(streamed.subList(0, count)))
        : Optional.empty();
  }

  private static Optional<Map<Integer, Integer>> byName(
      List<String> names, List<Integer> streamed, long survivors, List<SourceTable> versions) {
    Map<String, Set<Integer>> candidates = new HashMap<>();
    versions.forEach(version ->
        version
            .columns()
            .forEach(column ->
                candidates
                    .computeIfAbsent(column.name(), name -> new HashSet<>())
                    .add(column.id())));
    Map<Integer, Integer> places = new HashMap<>();
    boolean unknown = false;
    for (int place = 0; place < names.size(); place++) {
      Set<Integer> ids = candidates.getOrDefault(names.get(place), Set.of());
      unknown |= ids.isEmpty();
      if (ids.size() > 1) {
        return Optional.empty();
      }
      for (int id : ids) {
        if (streamed.contains(id)) {
          if (streamed.indexOf(id) != places.size()) {
            return Optional.empty();
          }
          places.put(id, place);
        }
      }
    }
    // A column that came and went unseen may have had the name of one that was added since.
    SourceTable oldest = versions.get(0);
    long seenAdded =
        candidates.values().stream()
            .flatMap(Set::stream)
            .filter(id -> id > oldest.lastColumnId())
            .distinct()
            .count();
    boolean unseenColumns = seenAdded < versions.getLast().lastColumnId() - oldest.lastColumnId();
    boolean doubtful =
        places.size() < survivors
            || (unknown && places.size() < streamed.size())
            || (unseenColumns && places.size() > survivors);
    return doubtful ? Optional.empty() : Optional.of(places);
  }

  private static Map<Integer, Integer> inOrder(List<Integer> ids) {
    return IntStream.range(0, ids.size()).boxed().collect(toMap(ids::get, place -> place));
  }
}
