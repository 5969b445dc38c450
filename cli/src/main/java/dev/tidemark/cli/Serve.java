package dev.tidemark.cli;

import dev.tidemark.cli.stack.Loopback;
import dev.tidemark.cli.stack.Stack;
import dev.tidemark.materializer.settings.MaterializerSettings;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "serve",
    description = "Runs the materializer alone, on the topics of a connector that runs elsewhere.",
    footerHeading = "%nExample:%n",
    footer = {"  tidemark serve --kafka kafka:9092 --data /var/lib/tidemark"})
final class Serve implements Callable<Integer> {
  @Mixin private KafkaOption kafka = new KafkaOption();

  @Mixin private Serving serving = new Serving();
  @Mixin private Settings settings = new Settings();

  @Override
  public Integer call() throws Exception {
    Map<String, String> all = serving.gather(kafka.addTo(settings), "serve");
    Settings.require(all, MaterializerSettings.KAFKA_SERVERS, "--kafka");
    MaterializerSettings materializer = MaterializerSettings.parse(all);
    Loopback.requireFree(materializer.http().port());
    try (Stack stack = new Stack(materializer.dataDirectory())) {
      Stack.requireKafka(materializer);
      System.out.println(
          "Following the pipeline '"
              + materializer.pipeline()
              + "' on "
              + materializer.bootstrapServers());
      stack.startMaterializer(materializer);
      stack.run(status -> Serving.greeting(materializer, status));
    }
    return 0;
  }
}
