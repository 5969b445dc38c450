package dev.tidemark.schemas.topic;

import dev.tidemark.schemas.wire.FixedSchema;

/**
 * A request to the connector.
 *
 * @param id comes back in the receipt, or in a verification's checks
 */
public record Command(String id, Action action, int table) {
  public static final FixedSchema<Command> FORMAT =
      new FixedSchema<>(3, Command.class, "Command.avsc");

  /** What to do with the table. */
  public enum Action {
    /** Load again, while the present rows keep serving. */
    RELOAD,
    /** Load again, and serve nothing meanwhile, since the present rows are wrong. */
    REPAIR,
    SUSPEND,
    RESUME,
    VERIFY,
    /** Verify at the background rate. */
    VERIFY_SLOWLY;

    public boolean isVerification() {
      return this == VERIFY || this == VERIFY_SLOWLY;
    }
  }
}
