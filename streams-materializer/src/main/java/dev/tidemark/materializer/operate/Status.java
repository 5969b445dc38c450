package dev.tidemark.materializer.operate;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The pipeline as this instance sees it: the answer to {@code /v1/status}.
 *
 * @param position null while there is no view, as the other figures then are
 * @param changes all records that the pipeline has published to table topics
 * @param mayOperate whether the caller may
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Status(
    String pipeline,
    boolean ready,
    @Nullable String position,
    @Nullable Long lagMs,
    @Nullable Long changes,
    String kafka,
    @Nullable Integer shards,
    @Nullable Long retainedLogBytes,
    @Nullable String problem,
    List<String> warnings,
    boolean mayOperate,
    List<Store> stores,
    List<Table> tables) {
  /** One instance's copy of a shard, as its owner or as a standby. */
  public record Store(int shard, String instance, String role, long lagMs) {}

  /** A table that is live and has a load is being loaded again. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Table(
      String name,
      String state,
      String topic,
      @Nullable String problem,
      @Nullable Load load,
      List<Index> indexes,
      @Nullable Verification verification) {}

  /** One that is building is not used yet. */
  public record Index(String name, String state) {}

  /** The share is of the table's storage, so it needs no count of rows beforehand. */
  public record Load(long rows, int percent) {}

  /** The last comparison with the source since this instance started. */
  public record Verification(String result, String detail, String at) {
    public static Verification of(Verdict verdict) {
      return new Verification(
          verdict.result().name().toLowerCase(Locale.ROOT),
          verdict.detail(),
          verdict.at().toString());
    }
  }
}
