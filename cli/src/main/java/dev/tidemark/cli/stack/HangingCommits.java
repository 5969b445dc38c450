package dev.tidemark.cli.stack;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.TransactionResult;
import org.apache.kafka.common.requests.WriteTxnMarkersRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A lone broker that is killed while a transaction ends can come back, call it complete, and never
 * write its markers. Readers of those partitions would wait for ever. This writes the markers that
 * the coordinator's verdict calls for.
 */
public final class HangingCommits {
  private static final Logger LOG = LoggerFactory.getLogger(HangingCommits.class);
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final long PAUSE_MILLIS = 100;
  private static final Set<TransactionState> ENDED =
      Set.of(
          TransactionState.COMPLETE_COMMIT,
          TransactionState.COMPLETE_ABORT,
          TransactionState.EMPTY);

  private final Admin admin;
  private final int port;

  /** By producer and epoch. */
  private final Map<List<Long>, Boolean> committed = new HashMap<>();

  private HangingCommits(Admin admin, int port) {
    this.admin = admin;
    this.port = port;
  }

  /** For a lone broker on loopback that has just started. */
  public static void finish(int port) throws InterruptedException, IOException {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", Loopback.address(port)))) {
      HangingCommits commits = new HangingCommits(admin, port);
      for (Instant deadline = Instant.now().plus(PATIENCE);
          !commits.settle() && Instant.now().isBefore(deadline); ) {
        Thread.sleep(PAUSE_MILLIS);
      }
    }
  }

  /** Returns false if another look is needed. */
  private boolean settle() throws InterruptedException, IOException {
    try {
      Set<String> topics =
          admin.listTopics(new ListTopicsOptions().listInternal(true)).names().get();
      List<TopicPartition> partitions =
          admin.describeTopics(topics).allTopicNames().get().values().stream()
              .flatMap(topic ->
                  topic.partitions().stream()
                      .map(partition -> new TopicPartition(topic.name(), partition.partition())))
              .toList();
      boolean settled = true;
      for (var entry : admin.describeProducers(partitions).all().get().entrySet()) {
        for (ProducerState producer : entry.getValue().activeProducers()) {
          settled &=
              producer.currentTransactionStartOffset().isEmpty()
                  || settle(entry.getKey(), producer);
        }
      }
      return settled;
    } catch (ExecutionException e) {
      LOG.debug("The coordinators are not up yet", e);
      return false;
    }
  }

  /** Returns true for a transaction that is rightly open. */
  private boolean settle(TopicPartition partition, ProducerState producer)
      throws ExecutionException, InterruptedException, IOException {
    List<String> ids =
        admin
            .listTransactions(
                new ListTransactionsOptions().filterProducerIds(List.of(producer.producerId())))
            .all()
            .get()
            .stream()
            .map(TransactionListing::transactionalId)
            .toList();
    // A coordinator that has not begun to load lists nothing.
    if (ids.isEmpty()) {
      return false;
    }
    TransactionDescription transaction =
        admin.describeTransactions(ids).description(ids.get(0)).get();
    boolean ongoing = transaction.state() == TransactionState.ONGOING;
    if (ongoing && transaction.topicPartitions().contains(partition)) {
      return true;
    }
    // The second look rules out a transaction that ended properly in between.
    if ((ongoing || ENDED.contains(transaction.state()))
        && admin
            .describeProducers(List.of(partition))
            .partitionResult(partition)
            .get()
            .activeProducers()
            .contains(producer)) {
      LOG.info(
          "Ending a transaction that a crash left hanging in {}: {}",
          partition,
          transaction.state());
      writeMarker(
          partition,
          producer,
          committed.computeIfAbsent(
                  List.of(producer.producerId(), (long) producer.producerEpoch()),
                  _ ->
                      Verdicts.wasCommitted(
                          Loopback.address(port), producer.producerId(), producer.producerEpoch()))
              ? TransactionResult.COMMIT
              : TransactionResult.ABORT);
    }
    return false;
  }

  /** The admin client can only abort. The next look shows whether the marker was written. */
  private void writeMarker(
      TopicPartition partition, ProducerState producer, TransactionResult result)
      throws IOException {
    WriteTxnMarkersRequest request =
        new WriteTxnMarkersRequest.Builder(
                List.of(
                    new WriteTxnMarkersRequest.TxnMarkerEntry(
                        producer.producerId(),
                        (short) producer.producerEpoch(),
                        producer.coordinatorEpoch().orElse(0),
                        result,
                        List.of(partition),
                        (short) 0)))
            .build();
    ByteBuffer bytes =
        request.serializeWithHeader(
            new RequestHeader(request.apiKey(), request.version(), "tidemark", 0));
    try (Socket socket = new Socket(InetAddress.getAllByName(Loopback.HOST)[0], port)) {
      socket.setSoTimeout((int) PATIENCE.toMillis());
      socket
          .getOutputStream()
          .write(
              ByteBuffer.allocate(Integer.BYTES + bytes.remaining())
                  .putInt(bytes.remaining())
                  .put(bytes)
                  .array());
      DataInputStream response = new DataInputStream(socket.getInputStream());
      response.skipNBytes(response.readInt());
    }
  }
}
