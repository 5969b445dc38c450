package dev.tidemark.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.cli.codegen.Generator;
import dev.tidemark.cli.codegen.Languages;
import dev.tidemark.cli.codegen.OutputDirectory;
import dev.tidemark.cli.codegen.TableModel;
import dev.tidemark.cli.stack.Stop;
import dev.tidemark.client.TableDescription;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "codegen",
    description = "Writes typed classes for the tables that are served.",
    footerHeading = "%nExample:%n",
    footer = {"  tidemark codegen --language python --package shop --out src"})
final class Codegen implements Callable<Integer> {
  @Mixin private Instance instance = new Instance();

  @Option(
      names = "--language",
      required = true,
      paramLabel = "NAME",
      completionCandidates = LanguageNames.class,
      description = "One of ${COMPLETION-CANDIDATES}.")
  private String language = "";

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "The source root. The package's directory is made in it.")
  private Path out = Path.of("");

  @Option(
      names = "--package",
      paramLabel = "NAME",
      description = "The package or namespace of the classes.")
  private @Nullable String packageName;

  @Option(
      names = "--tables",
      split = ",",
      paramLabel = "TABLE",
      description = "Only these tables (default: all).")
  private List<String> tables = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    Generator generator = Languages.generators().get(language);
    if (generator == null) {
      throw new ConfigException(
          "--language takes one of " + String.join(", ", Languages.generators().keySet()) + ".");
    }
    String name = requireNonNullElse(packageName, generator.defaultPackage());
    if (!generator.isValidPackage(name)) {
      throw new ConfigException(
          "'%s' cannot name a package in %s.\nGive --package a name such as %s."
              .formatted(name, language, generator.defaultPackage()));
    }
    List<TableModel> models = TableModel.of(catalog());
    if (models.isEmpty()) {
      throw new Stop("No tables are served, so nothing was written.\nSee 'tidemark status'.");
    }
    try {
      new OutputDirectory(out, generator.lineComment()).write(generator.generate(models, name));
    } catch (IOException e) {
      throw new Stop("Cannot write to " + out + ": " + e + "\nCheck --out.", e);
    }
    System.out.printf(
        "Wrote %s for %d %s to %s.%n",
        name, models.size(), models.size() == 1 ? "table" : "tables", out);
    return 0;
  }

  private List<TableDescription> catalog() throws InterruptedException {
    List<JsonNode> described = new ArrayList<>();
    if (tables.isEmpty()) {
      instance.call("GET", "/v1/catalog").path("tables").forEach(described::add);
    }
    for (String table : tables) {
      described.add(instance.call("GET", "/v1/catalog/" + Instance.escape(table.strip())));
    }
    ObjectMapper json =
        new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    return described.stream()
        .map(table -> json.convertValue(table, TableDescription.class))
        .distinct()
        .toList();
  }

  static final class LanguageNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Languages.generators().keySet().iterator();
    }
  }
}
