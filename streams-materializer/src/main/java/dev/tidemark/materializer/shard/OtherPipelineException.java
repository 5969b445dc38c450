package dev.tidemark.materializer.shard;

/** The topics belong to another life of the pipeline than the stored rows do. */
final class OtherPipelineException extends RuntimeException {
  private static final long serialVersionUID = 1;

  OtherPipelineException() {
    super(
        "The topics were started anew since this materializer's rows were stored.\nSet materializer.group to a new value, and it builds a new copy.");
  }
}
